package judgetesting;

import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** Builds one submission or, as a tool that stays up, one after another. Each has a {@link Compilation} of its own. */
final class Building {
    private static final byte[] READY = {'0', '\n'};

    private Building() {}

    private static void build(Order order) throws IOException {
        order.answer(new Compilation(order, false).report());
    }

    public static void main(String[] arguments) throws IOException {
        if (System.getenv("JUDGE_SERVE") == null) {
            build(new Order());
            return;
        }
        try (BufferedReader folders = new BufferedReader(new FileReader("/dev/fd/3"));
                OutputStream replies = new FileOutputStream("/dev/fd/4")) {
            replies.write(READY);
            for (String folder; (folder = folders.readLine()) != null; ) {
                build(new Order(Path.of(folder)));
                replies.write(READY);
            }
        }
    }
}
