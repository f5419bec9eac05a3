#include "stack.h"

static int items[100], size;

void push(int value) { items[size++] = value; }
int pop(void) { return items[--size]; }
