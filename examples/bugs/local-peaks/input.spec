# Count the numbers that are greater than each neighbour that they have.
# The wrong program passes. Sanitizers show that it is only by luck.
n: int(1..10^5)
ints(n, 1..10^9)
