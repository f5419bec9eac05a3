# A row of two letters, of even length.
# legal: 6⏎GGHGHH
# illegal: 3⏎GHG
n: int(2..200000, step = 2)
row: string(n, "GH")
