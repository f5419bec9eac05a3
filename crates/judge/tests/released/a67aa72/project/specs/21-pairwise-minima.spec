# Minima of pairs, all taken from one hidden array.
# legal: 3 2⏎1 3 5⏎2 3 9
# illegal: 2 2⏎1 2 5⏎2 1 6
n: int(2..100000), m: int(1..100000)
repeat m {
  a: int(1..n), b: int(1..n), c: int(1..10^9)
  require a != b
  # No entry of the array can be less than a minimum that it is part of.
  let before = prev(least, map())
  let least = put(put(before, a, max(before[a], c)), b, max(before[b], c))
}
let array = seen(least)[m]
require all(i = 1..m, min(array[seen(a)[i]], array[seen(b)[i]]) == seen(c)[i])
