# Count the connected parts of a graph.
# Fewest values that fail: 6. One edge is always right.
n: int(1..10^5), m: int(0..10^5)
graph(n, m, simple)
