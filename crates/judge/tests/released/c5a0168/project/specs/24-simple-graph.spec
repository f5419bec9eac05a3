# A weighted graph with no loop and no repeated edge.
# legal: 5 2⏎5 1 1000000⏎2 3 1
# illegal: 5 2⏎5 1 4⏎1 5 1
n: int(3..100000), m: int(2..min(500000, n * (n - 1) / 2))
graph(n, m, simple, weight = 1..10^6)
