# One-way roads on which the goal can be reached, by not too many short routes.
# legal: 1⏎2 1⏎2 1 5⏎2 1
# illegal: 1⏎2 1⏎2 1 5⏎1 2
t: int(1..100000)
repeat t {
  n: int(2..1000), m: int(1..10000)
  graph(n, m, directed, no_loops, weight = 1..1000)
  ints(2, 1..n, distinct)
}
require sum(n + m) <= 11000
require external "filters/few_short_routes.py"
