a, b, c, d = map(int, open("fence.in").read().split())
with open("fence.out", "w") as out:
    print(max(b, d) - min(a, c), file=out)
