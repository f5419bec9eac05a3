# Maps of digits, each with two marked cells.
# legal: 1⏎1 2⏎19⏎1 2 1 2
# illegal: 1⏎1 2⏎19⏎2 1 1 2
t: int(1..100000)
repeat t {
  n: int(1..50), m: int(1..50)
  grid(n, m, [1-9])
  int(1..n), int(1..m), int(1..n), int(1..m)
}
require sum(n * m) <= 2500
