# Joins the vertex rather than its root.
n, m = map(int, input().split())
group = list(range(n + 1))
for _ in range(m):
    u, v = map(int, input().split())
    while group[v] != v:
        v = group[v]
    group[u] = v
print(sum(group[v] == v for v in range(1, n + 1)))
