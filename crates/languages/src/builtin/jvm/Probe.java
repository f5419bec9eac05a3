package judgetrace;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** What a traced Java program calls at each statement, and on each side of a comparison. It takes the notes that trace.rs reads. */
public final class Probe {
    private static final int MOST_SITES = 2000, MOST_PROBES = 5_000_000;
    /** Where each site's figures are among its {@code WIDTH}. */
    private static final int ID = 0, RELATIONS = 1, HITS = 2, LEFT = 3, RIGHT = 4, PENDING = 5, WIDTH = 6;
    private static final long[] SITES = new long[MOST_SITES * WIDTH];
    private static final Error CUT = new Error("too many steps");
    /** Which of a build's edits is chosen. A cold run is told by its environment. */
    public static int edit = Integer.parseInt(System.getenv().getOrDefault("JUDGE_EDIT", "0"));
    /** How often the condition that the edit turns round has been tested. */
    public static int count;
    /** The trial is stopped after this many probes. */
    private static volatile long mostProbes = Long.MAX_VALUE;
    private static long probes;
    /** The site that was reached last, and the time or memory that was used at each. */
    private static int current;
    private static final long[] USED = new long[MOST_SITES];

    private Probe() {}

    private static int start(int site) {
        return (site & 4095) * WIDTH;
    }

    public static void begin(int chosen, boolean takesNotes, boolean counts) {
        edit = chosen;
        count = 0;
        probes = 0;
        mostProbes = counts ? MOST_PROBES : Long.MAX_VALUE;
        if (takesNotes) {
            Arrays.fill(SITES, 0);
            Arrays.fill(USED, 0);
        }
    }

    /** Ends the trial at its next probe, unless it has made so few that its time must have gone on loading classes. */
    public static void stop() {
        mostProbes = 20_000;
    }

    public static void charge(long amount) {
        USED[current] += amount;
    }

    public static void at(int site) {
        current = site & 4095;
        SITES[start(site) + ID] = site;
        SITES[start(site) + HITS]++;
        if (++probes > mostProbes) {
            throw CUT;
        }
    }

    public static long left(int site, long value) {
        return SITES[start(site) + PENDING] = value;
    }

    public static long right(int site, long value) {
        int at = start(site);
        long left = SITES[at + PENDING];
        at(site);
        SITES[at + RELATIONS] |= left < value ? 1 : left == value ? 2 : 4;
        double nearest = Math.abs((double) (SITES[at + LEFT] - SITES[at + RIGHT]));
        if (left != value && (nearest == 0 || Math.abs((double) (left - value)) < nearest)) {
            SITES[at + LEFT] = left;
            SITES[at + RIGHT] = value;
        }
        return value;
    }

    private static long number(Object value) {
        return value instanceof Number ? ((Number) value).longValue() : value instanceof Character ? (Character) value : 0;
    }

    // Each overload gives its operand back with its own type, so that the comparison means what it did.
    public static int left(int site, int value) { return (int) left(site, (long) value); }
    public static int right(int site, int value) { return (int) right(site, (long) value); }
    public static float left(int site, float value) { left(site, (long) value); return value; }
    public static float right(int site, float value) { right(site, (long) value); return value; }
    public static double left(int site, double value) { left(site, (long) value); return value; }
    public static double right(int site, double value) { right(site, (long) value); return value; }
    public static boolean left(int site, boolean value) { return value; }
    public static boolean right(int site, boolean value) { return value; }
    public static <T> T left(int site, T value) { left(site, number(value)); return value; }
    public static <T> T right(int site, T value) { right(site, number(value)); return value; }

    /** The notes on the trial that has just ended. */
    public static byte[] takeNotes(boolean counts) {
        ByteBuffer notes = ByteBuffer.allocate(8 + 32 * MOST_SITES).order(ByteOrder.nativeOrder());
        notes.putInt(0).putInt(probes > mostProbes ? 1 : 0);
        for (int at = 0; at < SITES.length; at += WIDTH) {
            if (SITES[at + HITS] > 0) {
                notes.putInt((int) SITES[at + ID]).putInt((int) SITES[at + RELATIONS]);
                notes.putLong(counts ? SITES[at + HITS] : USED[at / WIDTH]).putLong(SITES[at + LEFT]).putLong(SITES[at + RIGHT]);
            }
        }
        return Arrays.copyOf(notes.putInt(0, notes.position() / 32).array(), notes.position());
    }
}
