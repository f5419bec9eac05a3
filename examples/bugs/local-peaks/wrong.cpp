// Reads the number after the last before it checks that there is one.
#include <cstdio>
#include <vector>
int main() {
    int n, peaks = 0;
    scanf("%d", &n);
    std::vector<int> a(n);
    for (int &x : a) scanf("%d", &x);
    for (int i = 0; i < n; i++)
        if ((i == 0 || a[i] > a[i - 1]) && (a[i] > a[i + 1] || i == n - 1)) peaks++;
    printf("%d\n", peaks);
}
