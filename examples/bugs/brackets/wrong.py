# Only counts them.
s = input()
print("YES" if s.count("(") == s.count(")") else "NO")
