package judgetesting;

import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import javax.tools.SimpleJavaFileObject;

/** A source in memory, which may be edited between tries at compiling it. Its lines keep their numbers. */
final class SourceFile extends SimpleJavaFileObject {
    enum Owner { TEACHER, OWN, STUB }

    private static final class Edit {
        final int start;
        final int end;
        final String text;

        Edit(long start, long end, String text) {
            this.start = (int) start;
            this.end = (int) end;
            this.text = text;
        }
    }

    final String path;
    final Owner owner;
    String text;
    private final List<Edit> edits = new ArrayList<>();

    SourceFile(String path, Owner owner, String text) {
        super(URI.create("source:///" + asUriPath(path)), Kind.SOURCE);
        this.path = path;
        this.owner = owner;
        this.text = text;
    }

    private static String asUriPath(String path) {
        return java.net.URLEncoder.encode(path, java.nio.charset.StandardCharsets.UTF_8).replace("+", "%20").replace("%2F", "/");
    }

    @Override
    public CharSequence getCharContent(boolean ignoresErrors) {
        return text;
    }

    @Override
    public String getName() {
        return path;
    }

    /** A platform may have renamed the file, so a public class may be in one of any name. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        return !simpleName.endsWith("-info");
    }

    void replace(long start, long end, String replacement) {
        if (start >= 0 && end >= start) {
            edits.add(new Edit(start, end, replacement));
        }
    }

    /** Of two edits that overlap, the outer counts. Says whether the text has changed. */
    boolean applyEdits() {
        edits.sort(Comparator.<Edit>comparingInt(edit -> edit.start).thenComparingInt(edit -> -edit.end));
        StringBuilder result = new StringBuilder();
        int done = 0;
        for (Edit edit : edits) {
            if (edit.start >= done) {
                result.append(text, done, edit.start).append(edit.text);
                result.append(text.substring(edit.start, edit.end).replaceAll("[^\n]", ""));
                done = edit.end;
            }
        }
        edits.clear();
        String before = text;
        text = result.append(text, done, text.length()).toString();
        return !text.equals(before);
    }
}
