# Values, then intervals that cover each of them.
# legal: 2 2⏎0⏎60⏎0 0 1⏎59 60 100
# illegal: 2 2⏎0⏎30⏎0 0 1⏎59 60 100
d: int(2..200), n: int(2..200)
repeat d {
  v: int(0..60)
}
repeat n {
  a: int(0..60), b: int(a..60), c: int(0..100)
}
require all(i = 1..d, any(j = 1..n, seen(a)[j] <= seen(v)[i] <= seen(b)[j]))
