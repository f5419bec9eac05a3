import sys

table: list[list[str]] = [line.split() for line in sys.stdin]
if any(table[4 + y][4 + x] != table[4 + 3 * y][4 + 3 * x] for y in (-1, 0, 1) for x in (-1, 0, 1)):
    sys.exit("a word beside the middle differs from the middle of its outer block")
if len({word for row in table for word in row}) != 81 - 8:
    sys.exit("two other words are equal")
