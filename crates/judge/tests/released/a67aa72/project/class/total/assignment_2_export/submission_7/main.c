#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int count, total = 0;
    if (scanf("%d", &count) != 1) return 1;
    int *values = malloc(count * sizeof *values);
    for (int i = 0; i < count && scanf("%d", &values[i]) == 1; i++) total += values[i];
    printf("%d\n", total);
    return 0;
}
