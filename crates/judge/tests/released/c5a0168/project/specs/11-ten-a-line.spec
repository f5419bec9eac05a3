# An array that wraps after every ten numbers.
# legal: 1⏎0 11⏎1 1 1 1 1 1 1 1 1 1⏎5
# illegal: 1⏎0 11⏎1 1 1 1 1 1 1 1 1 1 5
t: int(1..100)
repeat t {
  label: int(0..10^9), n: int(1..1000)
  list(n, int(1..10^9), per_line = 10)
}
