# Takes vertex 1 for an end of the path.
n = int(input())
near = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v = map(int, input().split())
    near[u].append(v)
    near[v].append(u)


def farthest(start):
    found = [(start, 0, 0)]
    for at, before, distance in found:
        found += [(to, at, distance + 1) for to in near[at] if to != before]
    return found[-1][2]


print(farthest(1))
