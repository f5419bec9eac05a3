# Pairs a number with itself.
n, k = map(int, input().split())
a = list(map(int, input().split()))
seen = set(a)
print("YES" if any(k - x in seen for x in a) else "NO")
