# Points that all differ, though a coordinate may repeat.
# legal: 9 2⏎1 5⏎1 6
# illegal: 9 2⏎1 5⏎1 5
s: int(1..100), n: int(1..100)
repeat n {
  x: int(1..100), y: int(1..100)
  distinct x, y
}
