# Points that differ from a base point, but not always from each other.
# legal: 0 0⏎2⏎0 1⏎0 1
# illegal: 4 4⏎1⏎4 4
bx: int(-10^8..10^8), by: int(-10^8..10^8)
n: int(1..100000)
repeat n {
  x: int(-10^8..10^8), y: int(-10^8..10^8)
  require x != bx or y != by
}
