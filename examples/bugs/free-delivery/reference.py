input()
total = sum(map(int, input().split()))
print(total if total >= 73400 else total + 2500)
