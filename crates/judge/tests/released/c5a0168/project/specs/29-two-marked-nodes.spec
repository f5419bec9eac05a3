# A tree with two different nodes marked.
# legal: 2 2 1⏎1 2
# illegal: 2 1 1⏎1 2
n: int(2..100000), u: int(1..n), v: int(1..n)
require u != v
tree(n)
