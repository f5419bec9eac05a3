# As many opening brackets as closing ones, in any order.
# legal: 2⏎))((
# illegal: 2⏎((()
n: int(1..3000)
s: string(2 * n, "()")
require count(s, "(") == n
