// Updates the tree but not the array, so a second update adds the wrong difference.
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int n, q, kind, x, y;
    cin >> n >> q;
    vector<long long> a(n + 1), tree(n + 1);
    auto add = [&](int i, long long d) { for (; i <= n; i += i & -i) tree[i] += d; };
    auto upto = [&](int i) { long long sum = 0; for (; i; i -= i & -i) sum += tree[i]; return sum; };
    for (int i = 1; i <= n; i++) cin >> a[i], add(i, a[i]);
    while (cin >> kind >> x >> y)
        if (kind == 1) add(x, y - a[x]);
        else cout << upto(y) - upto(x - 1) << "\n";
}
