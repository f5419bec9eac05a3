// Takes a flat triangle, in which one stick is as long as the two others together.
#include <algorithm>
#include <cstdio>
long long a[40];
int main() {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lld", &a[i]);
    std::sort(a, a + n);
    bool found = false;
    for (int i = 2; i < n; i++)
        if (a[i - 2] + a[i - 1] >= a[i]) found = true;
    puts(found ? "Yes" : "No");
}
