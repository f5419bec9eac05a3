# Print the greatest sum of a stretch that is not empty.
# Fewest values that fail: 2. No input has fewer.
n: int(1..10^5)
a: ints(n, -10^4..10^4)
