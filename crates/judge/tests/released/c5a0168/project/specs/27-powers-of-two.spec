# Sizes that are powers of two.
# legal: 4⏎0 0 9 1⏎2
# illegal: 4⏎0 0 9 1⏎3
n: int(4..2^20, pow2)
a: ints(n, 0..10^9)
k: int(1..n - 1, pow2)
