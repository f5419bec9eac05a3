import sys

n, m = map(int, input().split())
stride = m + 2
cells = "#" * stride + "".join("#" + row + "#" for row in sys.stdin.read().split()) + "#" * stride


def solve():
    region = [0] * len(cells)
    size = [0]
    for start, cell in enumerate(cells):
        if cell == "0" and not region[start]:
            region[start] = number = len(size)
            found = [start]
            for at in found:
                for to in (at - stride, at - 1, at + 1, at + stride):
                    if not region[to] and cells[to] == "0":
                        region[to] = number
                        found.append(to)
            size.append(len(found))
    for y in range(1, n + 1):
        row = []
        for at in range(y * stride + 1, y * stride + m + 1):
            count = 0
            if cells[at] == "1":
                count = 1
                for number in {region[at - stride], region[at - 1], region[at + 1], region[at + stride]}:
                    count += size[number]
            row.append("0123456789"[count % 10])
        print("".join(row))


solve()
