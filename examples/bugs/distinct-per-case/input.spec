# For each case, count the distinct numbers.
# Fewest values that fail: 5. It takes a second case.
t: int(1..10^4)
repeat t {
  n: int(1..2*10^5)
  a: ints(n, 1..10^9)
}
require sum(n) <= 2*10^5
