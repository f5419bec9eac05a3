# Say whether the brackets are balanced.
# Fewest values that fail: 2. One bracket is always right.
s: string(1..10^5, "()")
