# Two large numbers that lie close together.
# legal: 1000000000000 1000001000000
# illegal: 5 1000006
a: int(1..10^12), b: int(a..a + 10^6)
