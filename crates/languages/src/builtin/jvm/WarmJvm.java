import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import judgetrace.Probe;

/**
 * Runs a program once for each trial, in a fresh class loader. Arguments: the folders of its classes, plain and traced, its
 * main class, and its own arguments.
 *
 * The program's classes are rewritten so that System.exit, IO.readln and FileDescriptor.in, out and err mean the members of this class.
 * A trial that leaves a thread running ends the JVM without a reply, and the judge falls back to a cold run.
 */
public final class WarmJvm {
    /** Opened afresh for each trial, so that a program may close them. */
    public static FileDescriptor in, out, err;

    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    private static volatile int status;
    private static volatile boolean exited;
    private static FileOutputStream output;

    private static BufferedReader lines;

    /** The library's own keeps its reader, and with it the first trial's input, for good. */
    public static String readln() throws IOException {
        if (lines == null) {
            lines = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        }
        return lines.readLine();
    }

    public static String readln(String prompt) throws IOException {
        System.out.print(prompt);
        System.out.flush();
        return readln();
    }

    private static final class Exit extends Error {
        Exit() {
            super(null, null, false, false);
        }
    }

    public static void exit(int code) throws IOException {
        if (!exited) {
            status = code & 255;
            exited = true;
            // Nothing that a `finally` or a `catch` prints from here on would have been printed.
            output.close();
        }
        throw new Exit();
    }

    private static final class Loader extends ClassLoader {
        private final String folder;

        Loader(String folder) {
            super(WarmJvm.class.getClassLoader());
            this.folder = folder;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            synchronized (CLASSES) {
                Class<?> known = findLoadedClass(name);
                if (known != null) {
                    return known;
                }
                String path = folder + '/' + name;
                if (!CLASSES.containsKey(path)) {
                    File file = new File(folder, name.replace('.', '/') + ".class");
                    try {
                        CLASSES.put(path, file.isFile() && !name.startsWith("judgetrace.") ? rewrite(Files.readAllBytes(file.toPath())) : null);
                    } catch (IOException failure) {
                        Runtime.getRuntime().halt(1);
                    }
                }
                byte[] bytes = CLASSES.get(path);
                if (bytes != null) {
                    return defineClass(name, bytes, 0, bytes.length);
                }
            }
            return Class.forName(name, false, getParent());
        }
    }

    /** Adds this class to the constant pool, and points the members that it replaces at it. */
    private static byte[] rewrite(byte[] bytes) throws IOException {
        ByteBuffer pool = ByteBuffer.wrap(bytes);
        int count = pool.getChar(8), end = 10;
        int[] starts = new int[count];
        for (int index = 1; index < count; index++) {
            starts[index] = end;
            int tag = bytes[end];
            boolean wide = tag == 5 || tag == 6, single = tag == 7 || tag == 8 || tag == 16 || tag == 19 || tag == 20;
            end += tag == 1 ? 3 + pool.getChar(end + 1) : wide ? 9 : tag == 15 ? 4 : single ? 3 : 5;
            index += wide ? 1 : 0;
        }
        for (int start : starts) {
            if (start > 0 && (bytes[start] == 9 || bytes[start] == 10)) {
                String member = nameAt(pool, starts, start + 1) + "." + nameAt(pool, starts, start + 3);
                if (member.equals("java/lang/System.exit") || member.equals("java/lang/IO.readln") || member.startsWith("java/io/FileDescriptor.") && bytes[start] == 9) {
                    pool.putChar(start + 1, (char) (count + 1));
                } else if (member.equals("java/lang/Runtime.addShutdownHook")) {
                    throw new IOException("a shutdown hook would never run");
                }
            }
        }
        pool.putChar(8, (char) (count + 2));
        ByteArrayOutputStream rewritten = new ByteArrayOutputStream();
        DataOutputStream data = new DataOutputStream(rewritten);
        data.write(bytes, 0, end);
        data.writeByte(1);
        data.writeUTF("WarmJvm");
        data.writeByte(7);
        data.writeChar(count);
        data.write(bytes, end, bytes.length - end);
        return rewritten.toByteArray();
    }

    /** The name in the class or name-and-type entry that the two bytes at `at` refer to. */
    private static String nameAt(ByteBuffer pool, int[] starts, int at) throws IOException {
        int text = starts[pool.getChar(starts[pool.getChar(at)] + 1)];
        return new String(pool.array(), text + 3, pool.getChar(text + 1), "UTF-8");
    }

    /** Starts a class as the launcher does, which prefers a main with arguments, and makes an instance for one that is not static. */
    private static void launch(Class<?> start, String[] arguments) throws ReflectiveOperationException {
        Method main = null;
        for (Method method : start.getDeclaredMethods()) {
            Class<?>[] parameters = method.getParameterTypes();
            boolean fits = parameters.length == 0 ? main == null : parameters.length == 1 && parameters[0] == String[].class;
            if (fits && method.getName().equals("main") && !Modifier.isPrivate(method.getModifiers())) {
                main = method;
            }
        }
        Object instance = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = start.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        main.setAccessible(true);
        main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
    }

    /** What request.rs writes. */
    private static final class Request {
        static final int LENGTH = 20, HITS = 1, TIME = 2, MEMORY = 3;
        final int notes, edit, milliseconds, kilobytes;
        private final long started = System.nanoTime();
        private long lastSample, taken;

        Request(byte[] bytes) {
            ByteBuffer fields = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
            notes = fields.getInt();
            edit = fields.getInt();
            milliseconds = fields.getInt();
            kilobytes = fields.getInt();
            lastSample = used();
        }

        private long used() {
            Runtime runtime = Runtime.getRuntime();
            return notes == MEMORY ? (runtime.totalMemory() - runtime.freeMemory()) >> 10 : System.nanoTime() / 1000;
        }

        /** Takes a sample, and stops a trial that has had its due. */
        void watch() {
            long now = used();
            Probe.charge(Math.max(now - lastSample, 0));
            taken += now - lastSample;
            lastSample = now;
            if (milliseconds > 0 && System.nanoTime() - started > milliseconds * 1_000_000L || notes == MEMORY && taken > kilobytes) {
                Probe.stop();
            }
        }
    }

    private static final class Trial extends ThreadGroup implements Runnable {
        private final String[] arguments;
        Request request;

        Trial(String[] arguments) {
            super("trial");
            this.arguments = arguments;
        }

        @Override
        public void run() {
            try {
                launch(Class.forName(arguments[2], true, new Loader(arguments[request.notes > 0 ? 1 : 0])), Arrays.copyOfRange(arguments, 3, arguments.length));
            } catch (Throwable thrown) {
                status = exited ? status : 1;
                Probe.charge(thrown.getCause() instanceof OutOfMemoryError ? request.kilobytes : 0);
                uncaughtException(Thread.currentThread(), thrown instanceof InvocationTargetException ? thrown.getCause() : thrown);
            }
        }

        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            if (!exited) {
                super.uncaughtException(thread, thrown);
            }
        }

        /** Waits as the JVM would, and says whether every thread has ended. */
        boolean finish() throws InterruptedException {
            for (Thread[] threads = new Thread[64]; enumerate(threads) > 0; threads = new Thread[64]) {
                boolean waited = false;
                for (Thread thread : threads) {
                    if (thread != null && !thread.isDaemon() && !exited) {
                        thread.join(request.notes >= Request.TIME ? 2 : 10);
                        request.watch();
                        waited = true;
                    }
                }
                if (!waited) {
                    threads[0].join(20);
                    if (threads[0].isAlive()) {
                        return false;
                    }
                }
            }
            return true;
        }
    }

    public static void main(String[] arguments) throws Exception {
        FileInputStream requests = new FileInputStream("/dev/fd/3");
        FileOutputStream replies = new FileOutputStream("/dev/fd/4");
        RandomAccessFile notes = new RandomAccessFile("/dev/fd/5", "rw");
        java.util.Properties properties = System.getProperties();
        java.util.Locale locale = java.util.Locale.getDefault();
        Trial trial = new Trial(arguments);
        replies.write("0\n".getBytes());
        for (byte[] bytes = new byte[Request.LENGTH]; requests.read(bytes) == bytes.length; ) {
            Request request = trial.request = new Request(bytes);
            Probe.begin(request.edit, request.notes > 0, request.notes == Request.HITS);
            try (FileInputStream input = new FileInputStream("/dev/stdin");
                    FileOutputStream stdout = new FileOutputStream("/dev/stdout");
                    FileOutputStream stderr = new FileOutputStream("/dev/stderr")) {
                in = input.getFD();
                out = stdout.getFD();
                err = stderr.getFD();
                output = stdout;
                lines = null;
                System.setIn(new BufferedInputStream(input));
                System.setOut(new PrintStream(new BufferedOutputStream(stdout, 8192), true, "UTF-8"));
                System.setErr(new PrintStream(new BufferedOutputStream(stderr, 512), true, "UTF-8"));
                System.setProperties(new java.util.Properties(properties));
                java.util.Locale.setDefault(locale);
                status = 0;
                exited = false;
                new Thread(trial, trial, "main").start();
                if (!trial.finish()) {
                    Runtime.getRuntime().halt(1);
                }
            }
            if (request.notes > 0) {
                notes.seek(0);
                notes.write(Probe.takeNotes(request.notes == Request.HITS));
            }
            replies.write((status + "\n").getBytes());
        }
    }
}
