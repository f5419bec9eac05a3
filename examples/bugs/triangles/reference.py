from itertools import combinations

input()
sticks = sorted(map(int, input().split()))
print("Yes" if any(a + b > c for a, b, c in combinations(sticks, 3)) else "No")
