# Numbers that are each a product of two odd primes.
# legal: 2⏎9⏎35
# illegal: 2⏎9⏎27
m: int(2..100)
repeat m {
  x: int(9..2^32 - 1, step = 2)
  require factors(x) == 2
}
