# needs: g++:g++
