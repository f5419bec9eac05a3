# Two connected shapes of segments that do not touch each other.
# legal: 2 1⏎0 0 2 2⏎0 2 2.00 0⏎5 5 5 -0.5
# illegal: 1 1⏎0 0 2 2⏎0 2 2 0
n: int(1..2000), m: int(1..2000)
repeat n {
  list(4, float(-10000..10000, places = 0..20))
}
repeat m {
  list(4, float(-50000..50000, places = 0..20))
}
require external "filters/separate_shapes.py"
