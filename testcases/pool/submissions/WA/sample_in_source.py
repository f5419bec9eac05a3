# Reads a sample that was left in the source.
import heapq
import io
import sys

sys.stdin = io.StringIO("""9 13
1111111111111
1555555555551
1511111111151
1511199911151
1511192911151
1511199911151
1511111111151
1555555555551
1111111111111""")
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
