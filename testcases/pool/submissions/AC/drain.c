/* Fills everything to the top, and lets the water drain until nothing changes. */
#include <stdio.h>

char field[52][53], water[52][53];

int main(void) {
    int n, m, changed = 1, volume = 0;
    scanf("%d %d", &n, &m);
    for (int y = 1; y <= n; y++) {
        scanf("%s", field[y] + 1);
        for (int x = 1; x <= m; x++) water[y][x] = '9';
    }
    while (changed) {
        changed = volume = 0;
        for (int y = 1; y <= n; y++)
            for (int x = 1; x <= m; x++) {
                char now = water[y][x];
                if (now > field[y][x] && (water[y - 1][x] < now || water[y + 1][x] < now || water[y][x - 1] < now || water[y][x + 1] < now))
                    water[y][x]--, changed = 1;
                volume += water[y][x] - field[y][x];
            }
    }
    printf("%d\n", volume);
}
