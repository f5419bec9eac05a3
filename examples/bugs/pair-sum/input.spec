# Say whether two of the numbers add up to k.
# Fewest values that fail: 4. No input has fewer.
n: int(2..10^5), k: int(2..2*10^9)
a: ints(n, 1..10^9)
