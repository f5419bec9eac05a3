import sys
from fractions import Fraction

Point = tuple[int, int]
Segment = tuple[Point, Point]


def side(a: Point, b: Point, c: Point) -> int:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def touch(s: Segment, t: Segment) -> bool:
    overlap = s[0] <= t[1] and t[0] <= s[1]
    return overlap and side(*s, t[0]) * side(*s, t[1]) <= 0 and side(*t, s[0]) * side(*t, s[1]) <= 0


def connected(group: list[Segment]) -> bool:
    reached, rest = group[:1], group[1:]
    for segment in reached:
        reached += [other for other in rest if touch(segment, other)]
        rest = [other for other in rest if not touch(segment, other)]
    return not rest


n = int(sys.stdin.readline().split()[0])
segments: list[Segment] = []
for line in sys.stdin:
    x1, y1, x2, y2 = (int(Fraction(word) * 10**20) for word in line.split())
    segments.append((min((x1, y1), (x2, y2)), max((x1, y1), (x2, y2))))
if any(a == b for a, b in segments):
    sys.exit("a segment has no length")
if not (connected(segments[:n]) and connected(segments[n:])):
    sys.exit("a shape is not connected")
if any(touch(s, t) for s in segments[:n] for t in segments[n:]):
    sys.exit("the two shapes touch")
