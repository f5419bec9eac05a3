// A repeated edge overwrites a cheaper one.
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int n, m, u, v, w;
    cin >> n >> m;
    vector cost(n + 1, vector(n + 1, 1000000000));
    while (cin >> u >> v >> w) cost[u][v] = cost[v][u] = w;
    for (int k = 1; k <= n; k++)
        for (u = 1; u <= n; u++)
            for (v = 1; v <= n; v++) cost[u][v] = min(cost[u][v], cost[u][k] + cost[k][v]);
    cout << cost[1][n] << endl;
}
