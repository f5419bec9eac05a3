input()
a = list(map(int, input().split()))
print(max(sum(a[i:j + 1]) for j in range(len(a)) for i in range(j + 1)))
