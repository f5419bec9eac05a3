# Print the length of the longest path in a tree.
# Fewest values that fail: 5. With two vertices, the first is an end.
n: int(1..10^5)
tree(n)
