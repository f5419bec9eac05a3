n: int(1..50), m: int(1..50)
field: grid(n, m, [1-9])
