import heapq
import sys

rows = ([int(word) for word in line.split()] for line in sys.stdin)
for _ in range(next(rows)[0]):
    n, m = next(rows)
    roads: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
    for _ in range(m):
        a, b, length = next(rows)
        roads[a].append((b, length))
    start, goal = next(rows)
    shortest: dict[int, int] = {}
    routes: dict[tuple[int, int], int] = {(0, start): 1}
    queue: list[tuple[int, int]] = [(0, start)]
    while queue:
        distance, node = heapq.heappop(queue)
        if distance <= shortest.setdefault(node, distance) + 1:
            for to, length in roads[node]:
                if (distance + length, to) not in routes:
                    heapq.heappush(queue, (distance + length, to))
                routes[distance + length, to] = routes.get((distance + length, to), 0) + routes[distance, node]
    if goal not in shortest:
        sys.exit("the goal cannot be reached")
    if sum(routes.get((shortest[goal] + extra, goal), 0) for extra in (0, 1)) > 10**9:
        sys.exit("there are too many short routes")
