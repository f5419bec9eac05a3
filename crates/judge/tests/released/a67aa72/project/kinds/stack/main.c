#include <stdio.h>

#include "stack.h"

int main(void) {
    int count = 0;
    for (int value; scanf("%d", &value) == 1; count++) push(value);
    while (count--) printf("%d\n", pop());
}
