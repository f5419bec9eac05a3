# Square matrices of bits, with a limit on the cells of all together.
# legal: 2⏎1 0⏎1⏎2 300⏎0 0⏎1 0
# illegal: 1⏎2 1⏎0 2⏎1 1
t: int(1..100000)
repeat t {
  n: int(1..300), k: int(0..300)
  grid(n, n, 0..1)
}
require sum(n * n) <= 90000
