n, m = map(int, input().split())
edges = [list(map(int, input().split())) for _ in range(m)]
cost = [0, 0] + [10**9] * n
for u, v, w in edges * n:
    cost[u], cost[v] = min(cost[u], cost[v] + w), min(cost[v], cost[u] + w)
print(cost[n])
