# Never empties the set.
seen = set()
for _ in range(int(input())):
    input()
    seen.update(input().split())
    print(len(seen))
