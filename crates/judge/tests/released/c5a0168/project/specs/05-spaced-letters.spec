# Two rows of capitals with spaces between them.
# legal: 2⏎A Z⏎Q Q
# illegal: 2⏎AZ⏎Q Q
n: int(1..10^6)
list(n, string(1, [A-Z]))
list(n, string(1, [A-Z]))
