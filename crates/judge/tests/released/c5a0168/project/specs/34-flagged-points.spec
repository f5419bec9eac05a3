# Flagged points in distinct places, then pairs of different points.
# legal: 2 1⏎0 0 0⏎0 0 1000⏎1⏎1 2
# illegal: 2 1⏎0 3 3⏎1 3 3⏎1⏎1 2
n: int(2..1000), t: int(1..2000)
repeat n {
  int(0..1), x: int(0..1000), y: int(0..1000)
  distinct x, y
}
m: int(1..1000)
repeat m {
  ints(2, 1..n, distinct)
}
