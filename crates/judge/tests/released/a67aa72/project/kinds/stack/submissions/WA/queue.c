#include "stack.h"

static int items[100], first, last;

void push(int value) { items[last++] = value; }
int pop(void) { return items[first++]; }
