# A tree with a value on each node.
# legal: 3⏎1 100 4⏎2 3⏎2 1
# illegal: 3⏎1 100 4⏎2 3⏎3 2
n: int(2..5000)
values: ints(n, 1..100)
tree(n)
