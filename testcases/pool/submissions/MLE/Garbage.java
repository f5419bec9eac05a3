// Right, and never holds many nodes at once. But it searches from every inner cell with fresh objects,
// and with -Xms1024m the garbage is not collected before the memory limit is passed.
import java.util.*;

public class Garbage {
    static class Node {
        int y, x;

        Node(int y, int x) {
            this.y = y;
            this.x = x;
        }
    }

    static int n, m;
    static int[][] height;
    static int[] dy = {-1, 1, 0, 0}, dx = {0, 0, -1, 1};

    // Raises the basin around a cell to its lowest rim, unless it reaches the edge.
    static int fill(int startY, int startX) {
        int level = height[startY][startX], rim = 10;
        boolean[][] seen = new boolean[n][m];
        LinkedList<Node> queue = new LinkedList<>(), basin = new LinkedList<>();
        seen[startY][startX] = true;
        queue.add(new Node(startY, startX));
        while (!queue.isEmpty()) {
            Node at = queue.poll();
            if (at.y == 0 || at.x == 0 || at.y == n - 1 || at.x == m - 1) return 0;
            basin.add(at);
            for (int d = 0; d < 4; d++) {
                int y = at.y + dy[d], x = at.x + dx[d];
                if (height[y][x] > level) rim = Math.min(rim, height[y][x]);
                else if (!seen[y][x]) {
                    seen[y][x] = true;
                    queue.add(new Node(y, x));
                }
            }
        }
        int added = 0;
        for (Node at : basin) {
            added += rim - height[at.y][at.x];
            height[at.y][at.x] = rim;
        }
        return added;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        n = in.nextInt();
        m = in.nextInt();
        height = new int[n][m];
        for (int y = 0; y < n; y++) {
            String row = in.next();
            for (int x = 0; x < m; x++) height[y][x] = row.charAt(x) - '0';
        }
        int volume = 0;
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < m - 1; x++)
                for (int added = 1; added > 0; volume += added) added = fill(y, x);
        System.out.println(volume);
    }
}
