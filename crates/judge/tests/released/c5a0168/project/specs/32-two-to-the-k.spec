# An array whose length is a power of its first number.
# legal: 2⏎4 3 2 1⏎7 7
# illegal: 2⏎4 3 2⏎7 7
k: int(1..18)
a: ints(2^k, 1..10^9, distinct)
b: ints(k, 1..10^6)
