# Digits that may start with zeros, then a 64-bit number.
# legal: 000⏎9223372036854775807
# illegal: 000⏎9223372036854775808
digits: string(1..60, [0-9])
k: int(1..2^63 - 1)
