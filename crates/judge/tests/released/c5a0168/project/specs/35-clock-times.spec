# Events with times of four digits. Strings compare in dictionary order.
# legal: 1⏎1⏎3 0959 2359
# illegal: 1⏎1⏎3 0960 2359
t: int(1..100000)
repeat t {
  m: int(1..50000)
  repeat m {
    day: int(1..10^9), start: string(4, pattern = "([01]\d|2[0-3])[0-5]\d"), end: string(4, pattern = "([01]\d|2[0-3])[0-5]\d")
    require start <= end
  }
}
require sum(m) <= 1600000
