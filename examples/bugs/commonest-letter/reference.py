s = input()
print(max(map(s.count, set(s))))
