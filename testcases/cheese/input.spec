n: int(3..100), m: int(3..100)
board: grid(n, m, 0..1, border = 0)
require count(board, 1) >= 1
