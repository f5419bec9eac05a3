// Two faults: the last-group dedup bug, and a table of N*M region sizes that is indexed from 1.
import java.io.*;
import java.util.*;

public class LastGroupDedup {
    static int[] dy = {-1, 0, 0, 1}, dx = {0, -1, 1, 0};

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer first = new StringTokenizer(in.readLine());
        int n = Integer.parseInt(first.nextToken()), m = Integer.parseInt(first.nextToken());
        char[][] map = new char[n][];
        for (int y = 0; y < n; y++) map[y] = in.readLine().toCharArray();
        int[][] region = new int[n][m];
        int[] size = new int[n * m];
        int regions = 0;
        ArrayDeque<int[]> queue = new ArrayDeque<>();
        for (int y = 0; y < n; y++) {
            for (int x = 0; x < m; x++) {
                if (map[y][x] != '0' || region[y][x] != 0) continue;
                region[y][x] = ++regions;
                queue.add(new int[] {y, x});
                while (!queue.isEmpty()) {
                    int[] at = queue.poll();
                    size[regions]++;
                    for (int d = 0; d < 4; d++) {
                        int v = at[0] + dy[d], u = at[1] + dx[d];
                        if (v < 0 || u < 0 || v >= n || u >= m || map[v][u] != '0' || region[v][u] != 0) continue;
                        region[v][u] = regions;
                        queue.add(new int[] {v, u});
                    }
                }
            }
        }
        StringBuilder out = new StringBuilder();
        for (int y = 0; y < n; y++) {
            for (int x = 0; x < m; x++) {
                int count = map[y][x] - '0', last = 0;
                for (int d = 0; d < 4 && count > 0; d++) {
                    int v = y + dy[d], u = x + dx[d];
                    if (v < 0 || u < 0 || v >= n || u >= m || region[v][u] <= last) continue;
                    last = region[v][u];
                    count += size[last];
                }
                out.append(count % 10);
            }
            out.append('\n');
        }
        System.out.print(out);
    }
}
