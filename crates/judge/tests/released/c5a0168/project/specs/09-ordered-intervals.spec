# For each person, intervals in order that do not touch.
# legal: 1 9⏎2⏎0 1⏎2 100000
# illegal: 1 9⏎2⏎0 2⏎2 5
n: int(1..100000), t: int(1..100000)
repeat n {
  k: int(1..50000)                       # no more than this fit into 0..100000
  repeat k {
    # Each interval still to come needs two more numbers.
    s: int(prev(e, -1) + 1..99999 - 2 * (k - index())), e: int(s + 1..100000 - 2 * (k - index()))
  }
}
require sum(k) <= 500000
