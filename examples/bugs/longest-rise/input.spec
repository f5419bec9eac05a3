# Print the length of the longest strictly rising subsequence.
# Fewest values that fail: 3. One number is always right.
n: int(1..10^5)
a: ints(n, 1..10^9)
