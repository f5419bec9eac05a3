# Cases of distinct numbers, under a total.
# legal: 1⏎3⏎0 -100000000 7
# illegal: 1⏎3⏎7 0 7
t: int(1..100000)
repeat t {
  n: int(3..1000)
  x: ints(n, -10^8..10^8, distinct)
}
require sum(n) <= 10^6
