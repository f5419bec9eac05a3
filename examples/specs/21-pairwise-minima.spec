# Minima of pairs, all taken from one hidden array.
# legal: 3 2⏎1 3 5⏎2 3 9
# illegal: 2 2⏎1 2 5⏎2 1 6
n: int(2..100000), m: int(1..100000)
repeat m {
  a: int(1..n), b: int(1..n), c: int(1..10^9)
  require a != b
}
require external "filters/consistent_minima.py"
