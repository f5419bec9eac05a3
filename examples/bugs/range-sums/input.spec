# Set an element, or print the sum of a range.
# Fewest values that fail: 12. It takes two updates of one element, and a query.
n: int(1..10^5), q: int(1..10^5)
a: ints(n, 0..10^9)
repeat q {
  one of {
    "1", i: int(1..n), x: int(0..10^9)
    "2", l: int(1..n), r: int(l..n)
  }
}
