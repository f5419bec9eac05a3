/* Marks a melted cell as air during the scan, so its neighbours melt in the same hour. */
#include <stdio.h>

int n, m, board[100][100];

void flood(int y, int x) {
    if (y < 0 || x < 0 || y >= n || x >= m || board[y][x]) return;
    board[y][x] = 2;
    flood(y - 1, x), flood(y + 1, x), flood(y, x - 1), flood(y, x + 1);
}

int main(void) {
    int left = 0, hours = 0, last = 0;
    scanf("%d %d", &n, &m);
    for (int y = 0; y < n; y++)
        for (int x = 0; x < m; x++) scanf("%d", &board[y][x]), left += board[y][x];
    for (flood(0, 0); left; hours++) {
        last = left;
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < m - 1; x++)
                if (board[y][x] == 1 && (board[y - 1][x] == 2 || board[y + 1][x] == 2 || board[y][x - 1] == 2 || board[y][x + 1] == 2))
                    board[y][x] = 0, flood(y, x), left--;
    }
    printf("%d\n%d\n", hours, last);
}
