# A maze with one start and one exit.
# legal: 1 3⏎S*E
# illegal: 1 3⏎SSE
r: int(1..500), c: int(1..500)
maze: grid(r, c, ".SE*#")
require count(maze, "S") == 1 and count(maze, "E") == 1
