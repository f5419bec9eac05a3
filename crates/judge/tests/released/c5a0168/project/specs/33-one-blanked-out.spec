# Three numbers, of which one is a zero that stands for the unknown.
# legal: 0 3 2
# illegal: 2 3 0
one of {
  { "0", b: int(1..10000), c: int(1..10000); require c * c > b }
  { a: int(1..10000), "0", c: int(1..10000); require c * c > a }
  { a: int(1..10000), b: int(1..10000), "0"; require square(a + b) }
}
