// Recurses a million deep on an open map, on the main thread.
import java.io.*;

public class Recursive {
    static int stride;
    static int[] region;
    static char[] cell;

    static int fill(int at, int id) {
        if (cell[at] != '0' || region[at] != 0) return 0;
        region[at] = id;
        return 1 + fill(at + 1, id) + fill(at - 1, id) + fill(at + stride, id) + fill(at - stride, id);
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String[] first = in.readLine().split(" ");
        int n = Integer.parseInt(first[0]), m = Integer.parseInt(first[1]);
        stride = m + 2;
        cell = new char[(n + 2) * stride];
        region = new int[cell.length];
        for (int y = 1; y <= n; y++) in.readLine().getChars(0, m, cell, y * stride + 1);
        int[] size = new int[cell.length];
        for (int at = 1; at < cell.length; at++) size[at] = fill(at, at);
        StringBuilder out = new StringBuilder();
        for (int y = 1; y <= n; y++) {
            for (int at = y * stride + 1; at <= y * stride + m; at++) {
                int a = region[at - stride], b = region[at - 1], c = region[at + 1], d = region[at + stride];
                int count = 1 + size[a] + (b == a ? 0 : size[b]) + (c == a || c == b ? 0 : size[c]) + (d == a || d == b || d == c ? 0 : size[d]);
                out.append(cell[at] == '1' ? count % 10 : 0);
            }
            out.append('\n');
        }
        System.out.print(out);
    }
}
