# A binary tree as each node's left and right child.
# legal: 3⏎3 -1⏎-1 -1⏎-1 2⏎1
# illegal: 3⏎-1 -1⏎3 -1⏎-1 2⏎1
n: int(1..200000)
tree(n, children, none = -1)
k: int(1..10^18)
