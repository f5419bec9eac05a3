# Lines of named stops, then questions about stops that exist.
# legal: 1 1⏎2 a B⏎B B
# illegal: 1 1⏎2 a B⏎B c
n: int(1..100000), q: int(1..100000)
repeat n {
  s: int(2..200000), stop: list(s, string(1..8, [a-zA-Z]), distinct)
}
require sum(s) <= 200000
# A name that is on several lines has a second occurrence.
require count(count(seen(stop), stop) == 2) <= 20
repeat q {
  list(2, pick(stop))
}
