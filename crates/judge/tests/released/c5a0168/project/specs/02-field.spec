# A field of three symbols.
# legal: 2 2⏎W.⏎.S
# illegal: 2 2⏎W.⏎.X
r: int(1..500), c: int(1..500)
field: grid(r, c, ".SW")
