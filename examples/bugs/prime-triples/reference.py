import sys

composite = bytearray(100007)
for p in range(2, 317):
    composite[p * p :: p] = b"\1" * len(range(p * p, 100007, p))
for x in map(int, sys.stdin.read().split()[1:]):
    print("No" if composite[x] or composite[x + 2] or composite[x + 6] else "Yes")
