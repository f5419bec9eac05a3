// Recurses a million deep on an open map.
#include <cstdio>
#include <set>

int n, m, region[1002][1002], size[1000001];
char cell[1002][1003];

int fill(int y, int x, int id) {
    if (cell[y][x] != '0' || region[y][x]) return 0;
    region[y][x] = id;
    return 1 + fill(y, x + 1, id) + fill(y, x - 1, id) + fill(y + 1, x, id) + fill(y - 1, x, id);
}

int main() {
    scanf("%d %d", &n, &m);
    for (int y = 1; y <= n; y++) scanf("%s", cell[y] + 1);
    int regions = 0;
    for (int y = 1; y <= n; y++)
        for (int x = 1; x <= m; x++)
            if (cell[y][x] == '0' && !region[y][x]) regions++, size[regions] = fill(y, x, regions);
    for (int y = 1; y <= n; y++, putchar('\n'))
        for (int x = 1; x <= m; x++) {
            int count = cell[y][x] - '0';
            if (count)
                for (int id : std::set<int>{region[y - 1][x], region[y + 1][x], region[y][x - 1], region[y][x + 1]}) count += size[id];
            putchar('0' + count % 10);
        }
}
