# Starts from the empty stretch.
input()
a = list(map(int, input().split()))
best = run = 0
for x in a:
    run = max(run + x, x)
    best = max(best, run)
print(best)
