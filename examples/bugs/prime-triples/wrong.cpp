// Tries divisors up to x, where up to its root would do.
#include <cstdio>
bool is_triple(int x) {
    for (int d = 2; d < x; d++)
        if (x % d == 0 || (x + 2) % d == 0 || (x + 6) % d == 0) return false;
    return x > 4;
}
int main() {
    int q, x;
    scanf("%d", &q);
    while (q-- && scanf("%d", &x) == 1) puts(is_triple(x) ? "Yes" : "No");
}
