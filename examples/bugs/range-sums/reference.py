n, q = map(int, input().split())
a = [0, *map(int, input().split())]
for _ in range(q):
    kind, x, y = map(int, input().split())
    if kind == 1:
        a[x] = y
    else:
        print(sum(a[x:y + 1]))
