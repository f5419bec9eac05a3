#include <stdio.h>

int main(void) {
    int value, total = 0;
    if (scanf("%d", &value) != 1) return 1;
    while (scanf("%d", &value) == 1) total += value;
    printf("%d\n", total);
}
