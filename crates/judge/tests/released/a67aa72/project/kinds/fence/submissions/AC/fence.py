(a, b), (c, d) = (map(int, line.split()) for line in open("fence.in"))
print(len({*range(a, b), *range(c, d)}), file=open("fence.out", "w"))
