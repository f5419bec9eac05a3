n: int(1..20)
a: ints(n, -9..9)
