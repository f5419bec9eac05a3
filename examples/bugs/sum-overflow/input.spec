# Print the sum of an array.
# Fewest values that fail: 4. Two numbers cannot pass 2^31.
n: int(1..10^5)
a: ints(n, 1..10^9)
