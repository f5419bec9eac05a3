package judgetesting;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A build's classes. A run has them only in memory, so that a submission finds no file of the tests to read. */
final class TestClasses {
    private static final Path FILE = Path.of("judge-classes");

    private final Map<String, byte[]> code = new TreeMap<>();
    /** The source of each. It is not saved. */
    final Map<String, SourceFile> sources = new TreeMap<>();

    void add(String name, byte[] bytes, SourceFile source) {
        code.put(name, bytes);
        sources.put(name, source);
    }

    void save(Path folder) throws IOException {
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(folder.resolve(FILE))))) {
            out.writeInt(code.size());
            for (Map.Entry<String, byte[]> entry : code.entrySet()) {
                out.writeUTF(entry.getKey());
                out.writeInt(entry.getValue().length);
                out.write(entry.getValue());
            }
        }
    }

    /** Reads what was saved, and deletes it. */
    static TestClasses take() throws IOException {
        TestClasses classes = new TestClasses();
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(FILE)))) {
            for (int left = in.readInt(); left > 0; left--) {
                classes.code.put(in.readUTF(), in.readNBytes(in.readInt()));
            }
        }
        Files.delete(FILE);
        return classes;
    }

    /** The jars come first, so that no class of a submission's can stand in for one of theirs. */
    ClassLoader install(List<String> resourceFolders) throws IOException {
        URL[] urls = new URL[resourceFolders.size()];
        for (int at = 0; at < urls.length; at++) {
            urls[at] = Path.of(resourceFolders.get(at)).toAbsolutePath().normalize().toUri().toURL();
        }
        ClassLoader loader = new URLClassLoader(urls, ClassLoader.getSystemClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                byte[] bytes = code.remove(name);
                if (bytes == null) {
                    throw new ClassNotFoundException(name);
                }
                return defineClass(name, bytes, 0, bytes.length);
            }
        };
        Thread.currentThread().setContextClassLoader(loader);
        return loader;
    }
}
