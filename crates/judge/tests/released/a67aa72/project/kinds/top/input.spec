n: int(1..9)
a: ints(n, 1..99)
