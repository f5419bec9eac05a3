# needs: gcc:gcc make:make
