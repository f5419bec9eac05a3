import sys
from collections import Counter

(n, _), *rows = [line.split() for line in sys.stdin]
lines: Counter[str] = Counter(name for row in rows[: int(n)] for name in row[1:])
if sum(count > 1 for count in lines.values()) > 20:
    sys.exit("more than 20 stops are shared")
if any(name not in lines for row in rows[int(n) :] for name in row):
    sys.exit("a question names an unknown stop")
