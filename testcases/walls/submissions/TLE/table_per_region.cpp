// Clears a whole table for each region: fast on an open map, and slow on a checkerboard.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <queue>
#include <string>
using namespace std;

int region[1002][1002];
bool seen[1002][1002];
char cell[1002][1003];
const int dy[] = {-1, 0, 0, 1}, dx[] = {0, -1, 1, 0};

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int y = 1; y <= n; y++) scanf("%s", cell[y] + 1);
    vector<int> size{0};
    queue<pair<int, int>> open;
    for (int y = 1; y <= n; y++)
        for (int x = 1; x <= m; x++) {
            if (cell[y][x] != '0' || region[y][x]) continue;
            int id = region[y][x] = size.size();
            size.push_back(0);
            memset(seen, 0, sizeof seen);
            seen[y][x] = true;
            open.push({y, x});
            while (!open.empty()) {
                auto [cy, cx] = open.front();
                open.pop();
                size[id]++;
                for (int d = 0; d < 4; d++) {
                    int v = cy + dy[d], u = cx + dx[d];
                    if (cell[v][u] == '0' && !seen[v][u]) seen[v][u] = true, region[v][u] = id, open.push({v, u});
                }
            }
        }
    string out;
    for (int y = 1; y <= n; y++) {
        for (int x = 1; x <= m; x++) {
            int count = cell[y][x] - '0', ids[4];
            for (int d = 0; d < 4 && count; d++) {
                ids[d] = region[y + dy[d]][x + dx[d]];
                if (find(ids, ids + d, ids[d]) == ids + d) count += size[ids[d]];
            }
            out += char('0' + count % 10);
        }
        out += '\n';
    }
    fputs(out.c_str(), stdout);
}
