#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 3) return puts("Usage: lines FROM TO"), 1;
    FILE *from = fopen(argv[1], "r");
    if (!from) return printf("Cannot open %s\n", argv[1]), 2;
    int lines = 0;
    for (int c; (c = getc(from)) != EOF;) lines += c == '\n';
    fprintf(fopen(argv[2], "w"), "%d\n", lines);
}
