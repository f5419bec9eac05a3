input()
a = list(map(int, input().split()))
best = []
for x in a:
    best.append(1 + max((length for y, length in zip(a, best) if y < x), default=0))
print(max(best))
