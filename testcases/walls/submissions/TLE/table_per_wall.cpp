// Makes a fresh table of regions for each wall.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <queue>
#include <string>
using namespace std;

int region[1002][1002];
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
            open.push({y, x});
            while (!open.empty()) {
                auto [cy, cx] = open.front();
                open.pop();
                size[id]++;
                for (int d = 0; d < 4; d++) {
                    int v = cy + dy[d], u = cx + dx[d];
                    if (cell[v][u] == '0' && !region[v][u]) region[v][u] = id, open.push({v, u});
                }
            }
        }
    string out;
    for (int y = 1; y <= n; y++) {
        for (int x = 1; x <= m; x++) {
            int count = cell[y][x] - '0';
            vector<int> added(count ? size.size() : 0);
            for (int d = 0; d < 4 && count; d++) {
                int id = region[y + dy[d]][x + dx[d]];
                if (!added[id]++) count += size[id];
            }
            out += char('0' + count % 10);
        }
        out += '\n';
    }
    fputs(out.c_str(), stdout);
}
