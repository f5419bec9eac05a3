# Lets equal numbers rise.
from bisect import bisect_right

input()
a = list(map(int, input().split()))
ends = []
for x in a:
    at = bisect_right(ends, x)
    ends[at:at + 1] = [x]
print(len(ends))
