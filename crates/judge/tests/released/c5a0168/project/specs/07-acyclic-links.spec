# Weighted one-way links with no cycle. A link may repeat.
# legal: 3 3⏎2 1 7⏎2 1 7⏎1 3 100
# illegal: 3 3⏎1 2 1⏎2 3 1⏎3 1 1
n: int(2..1000), m: int(1..5000)
graph(n, m, directed, acyclic, weight = 1..100)
