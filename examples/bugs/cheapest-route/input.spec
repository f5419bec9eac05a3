# Print the cost of the cheapest route from vertex 1 to vertex n.
# Fewest values that fail: 8. It takes two edges between the same vertices.
n: int(2..100), m: int(1..5000)
graph(n, m, connected, no_loops, weight = 1..1000)
