# Large values, and updates on ranges of them.
# legal: 2 1⏎-1000000000000000000 3⏎1 2 0
# illegal: 2 1⏎0 3⏎2 1 0
n: int(1..100000), k: int(1..1000)
a: ints(n, -10^18..10^18)
repeat k {
  l: int(1..n), r: int(l..n), x: int(-10^9..10^9)
}
