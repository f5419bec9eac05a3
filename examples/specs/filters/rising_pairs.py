import sys

pairs: list[list[int]] = [[int(word, 16) for word in line.split()] for line in sys.stdin]
if any(a >= b for a, b in pairs[:-1]):
    sys.exit("only the last pair may fail to rise")
