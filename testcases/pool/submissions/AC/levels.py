#!/usr/bin/env pypy3
import heapq

n, m = map(int, input().split())
field = [list(map(int, input())) for _ in range(n)]
heap = sorted((field[y][x], y, x) for y in range(n) for x in range(m) if y in (0, n - 1) or x in (0, m - 1))
seen = {(y, x) for _, y, x in heap}
volume = 0
while heap:
    level, y, x = heapq.heappop(heap)
    for v, u in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)):
        if 0 <= v < n and 0 <= u < m and (v, u) not in seen:
            seen.add((v, u))
            volume += max(0, level - field[v][u])
            heapq.heappush(heap, (max(level, field[v][u]), v, u))
print(volume)
