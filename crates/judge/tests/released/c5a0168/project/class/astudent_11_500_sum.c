#include <stdio.h>
int main(void) { int n, x, sum = 0; for (scanf("%d", &n); n--; sum += x) scanf("%d", &x); printf("%d\n", sum); }
