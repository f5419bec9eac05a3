# needs: pypy3:pypy3
