# Cases with a program and an array in brackets, under two totals.
# legal: 2⏎D⏎0⏎[]⏎RRD⏎2⏎[100,1]
# illegal: 1⏎D⏎2⏎[4]
t: int(1..100)
repeat t {
  program: string(1..100000, "RD")
  n: int(0..100000)
  list(n, int(1..100), sep = ",", open = "[", close = "]")
}
require sum(len(program)) <= 700000 and sum(n) <= 700000
