n: int(1..1000), m: int(1..1000)
map: grid(n, m, "01")
