import sys

(d, _), *rows = [[int(word) for word in line.split()] for line in sys.stdin]
for (value,) in rows[:d]:
    if not any(a <= value <= b for a, b, _ in rows[d:]):
        sys.exit(f"no interval covers {value}")
