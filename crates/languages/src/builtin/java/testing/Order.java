package judgetesting;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** What the judge has asked for, and the JSON in which it is answered. */
final class Order {
    static final Path FILE = Path.of("judge-order");
    static final Path REPORT = Path.of("judge-report");

    /** Each is a kind and a value. */
    final List<String[]> facts = new ArrayList<>();

    /** Its paths start from here. */
    final Path folder;

    Order() throws IOException {
        this(Path.of(""));
    }

    /** Reads the order in a folder. */
    Order(Path folder) throws IOException {
        this.folder = folder;
        Path path = folder.resolve(FILE);
        for (String line : Files.readAllLines(path)) {
            facts.add(line.split("\t", 2));
        }
    }

    List<String> all(String kind) {
        List<String> values = new ArrayList<>();
        for (String[] fact : facts) {
            if (fact[0].equals(kind)) {
                values.add(fact[1]);
            }
        }
        return values;
    }

    void answer(Object report) throws IOException {
        Files.write(folder.resolve(REPORT), json(report).getBytes(StandardCharsets.UTF_8));
    }

    static String json(Object value) {
        if (value instanceof Map) {
            StringJoiner members = new StringJoiner(",", "{", "}");
            ((Map<?, ?>) value).forEach((key, member) -> members.add(json(key) + ":" + json(member)));
            return members.toString();
        }
        if (value instanceof Collection) {
            StringJoiner items = new StringJoiner(",", "[", "]");
            ((Collection<?>) value).forEach(item -> items.add(json(item)));
            return items.toString();
        }
        if (!(value instanceof String)) {
            return String.valueOf(value);
        }
        StringBuilder text = new StringBuilder("\"");
        for (char letter : ((String) value).toCharArray()) {
            if (letter < ' ' || letter == '"' || letter == '\\') {
                text.append("\\u").append(Integer.toHexString(0x10000 + letter), 1, 5);
            } else {
                text.append(letter);
            }
        }
        return text.append('"').toString();
    }
}
