input()
a = [0, *map(int, input().split()), 0]
print(sum(x < y > z for x, y, z in zip(a, a[1:], a[2:])))
