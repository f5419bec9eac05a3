# Records with a subset each. An empty subset is an empty line.
# legal: 2 4 0⏎3 1⏎4 1 2⏎0 7⏎
# illegal: 1 4 0⏎2 1⏎4 4
n: int(1..100000), k: int(1..30), d: int(0..10^9)
repeat n {
  m: int(0..k), score: int(0..10^9)
  ints(m, 1..k, distinct)
}
