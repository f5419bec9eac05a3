# Remembers what is left after each hour, so it prints 0 when everything melts in the first.
import sys

sys.setrecursionlimit(10**5)
n, m = map(int, input().split())
board = [list(map(int, input().split())) for _ in range(n)]


def melt(y, x):
    if not (0 <= y < n and 0 <= x < m) or seen[y][x]:
        return 0
    seen[y][x] = True
    if board[y][x]:
        board[y][x] = 0
        return 1
    return melt(y - 1, x) + melt(y + 1, x) + melt(y, x - 1) + melt(y, x + 1)


hours = last = 0
while any(map(any, board)):
    seen = [[False] * m for _ in range(n)]
    melt(0, 0)
    hours, last = hours + 1, sum(map(sum, board)) or last
print(hours)
print(last)
