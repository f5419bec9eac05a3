import sys

(n, _), *facts = [[int(word) for word in line.split()] for line in sys.stdin]
least: list[int] = [0] * (n + 1)
for a, b, c in facts:
    least[a], least[b] = max(least[a], c), max(least[b], c)
if any(min(least[a], least[b]) != c for a, b, c in facts):
    sys.exit("no array has all of these minima")
