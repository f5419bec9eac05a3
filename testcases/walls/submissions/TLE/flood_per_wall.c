/* Right, but floods the map again from every wall. */
#include <stdio.h>

int seen[1002 * 1002], queue[1002 * 1002];
char cell[1002 * 1002];
const int steps[] = {-1002, -1, 1, 1002};

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int y = 1; y <= n; y++) scanf("%s", cell + y * 1002 + 1);
    for (int y = 1; y <= n; y++, putchar('\n'))
        for (int wall = y * 1002 + 1; wall <= y * 1002 + m; wall++) {
            int count = 0;
            if (cell[wall] == '1') queue[count++] = wall;
            for (int i = 0; i < count; i++)
                for (int d = 0; d < 4; d++) {
                    int to = queue[i] + steps[d];
                    if (cell[to] == '0' && seen[to] != wall) seen[to] = wall, queue[count++] = to;
                }
            putchar('0' + count % 10);
        }
}
