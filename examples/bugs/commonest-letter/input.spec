# Print how often the commonest letter occurs.
# Fewest values that fail: 256. A byte counts up to 255.
s: string(1..10^5, [a-z])
