// Takes the smallest count of any hour for that of the last, as if the cheese only ever got thinner.
#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int n, m, board[100][100];
vector<vector<bool>> seen;

int melt(int y, int x) {
    if (y < 0 || x < 0 || y >= n || x >= m || seen[y][x]) return 0;
    seen[y][x] = true;
    if (board[y][x]) return board[y][x] = 0, 1;
    return melt(y - 1, x) + melt(y + 1, x) + melt(y, x - 1) + melt(y, x + 1);
}

int main() {
    cin >> n >> m;
    for (int y = 0; y < n; y++)
        for (int x = 0; x < m; x++) cin >> board[y][x];
    int hours = 0, last = 0;
    while (true) {
        seen.assign(n, vector<bool>(m));
        int melted = melt(0, 0);
        if (melted == 0) break;
        hours++, last = hours == 1 ? melted : min(last, melted);
    }
    cout << hours << ' ' << last << endl;
}
