# needs: gdb:gdb
gcc -fsyntax-only -Wall -Wextra -Werror ./*.c
