import math
import sys


def least_factor(n: int) -> int:
    return next((d for d in range(3, math.isqrt(n) + 1, 2) if n % d == 0), n)


for number in map(int, sys.stdin.read().split()[1:]):
    rest: int = number // least_factor(number)
    if rest == 1 or least_factor(rest) != rest:
        sys.exit(f"{number} is not a product of two primes")
