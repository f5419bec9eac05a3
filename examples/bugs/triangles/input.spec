# Say whether some three of the sticks make a triangle.
# Fewest values that fail: 4. No input has fewer.
n: int(3..40)
ints(n, 1234567..10^9, distinct)
