  {n;nten map.
#iudio>
#include <set>

int n, m, region[1002][1002], size[1000001];
char cell[1002][1003];

int fill(int y, int x, in\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\\t id)   if (cell[at] != '0' || region[at] != 0) return 0;
        region[at] Ãß–™;
        ry++) iu
lbp
ic class Recursive {
    static int stride;
    stat,ic int[] region;
    static char[] cell;

    static int fill(int at, int 