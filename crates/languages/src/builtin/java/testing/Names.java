package judgetesting;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sees to it that the names in the teacher's files lead to the classes that are meant. */
final class Names {
    private static final Pattern FROM_JUNIT = Pattern.compile("import\\s+(org\\.junit[\\w.]*)\\.\\*\\s*;");
    private static final Pattern OF_FRAMEWORK = Pattern.compile("@(\\w+)|\\b(Ass(?:ert|ertions|ume|umptions))\\b");

    private Names() {}

    static String packageOf(CompilationUnitTree unit) {
        return unit.getPackageName() == null ? "" : unit.getPackageName().toString();
    }

    static List<String> declaredIn(CompilationUnitTree unit) {
        List<String> names = new ArrayList<>();
        for (Tree type : unit.getTypeDecls()) {
            if (type instanceof ClassTree) {
                names.add(((ClassTree) type).getSimpleName().toString());
            }
        }
        return names;
    }

    /** A student's class called `Test` or `Assertions` would come before one that is imported with a star. */
    static void pinFramework(SourceFile file) {
        Set<String> used = new TreeSet<>();
        for (Matcher use = OF_FRAMEWORK.matcher(file.text); use.find(); ) {
            used.add(use.group(1) != null ? use.group(1) : use.group(2));
        }
        for (Matcher star = FROM_JUNIT.matcher(file.text); star.find(); ) {
            for (String name : used) {
                String whole = star.group(1) + "." + name;
                boolean isImported = file.text.contains("." + name + ";");
                if (!isImported && ClassLoader.getSystemResource(whole.replace('.', '/') + ".class") != null) {
                    file.replace(star.end(), star.end(), " import " + whole + ";");
                }
            }
        }
        file.applyEdits();
    }

    /** The package in which a file looks for a class that it cannot find. */
    private static String expectedPackage(String name, SourceFile user, CompilationUnitTree unit, Set<String> absentPackages) {
        Matcher named = Pattern.compile("import\\s+(?:static\\s+)?([\\w.]+)\\." + Pattern.quote(name) + "\\b").matcher(user.text);
        if (named.find()) {
            return named.group(1);
        }
        for (String absent : absentPackages) {
            if (user.text.contains("import " + absent + ".*")) {
                return absent;
            }
        }
        return packageOf(unit);
    }

    /**
     * Moves a student's package to where the tests look for its classes, and says whether any was moved.
     * `unresolved` has, for each of the teacher's files, the words that its errors are about.
     */
    static boolean repackage(Map<SourceFile, CompilationUnitTree> units, Map<SourceFile, Set<String>> unresolved, Set<String> absentPackages) {
        Map<String, String> moves = new HashMap<>();
        units.forEach((file, unit) -> unresolved.forEach((user, words) -> {
            for (String name : declaredIn(unit)) {
                if (file.owner == SourceFile.Owner.OWN && words.contains(name)) {
                    moves.putIfAbsent(packageOf(unit), expectedPackage(name, user, units.get(user), absentPackages));
                }
            }
        }));
        moves.entrySet().removeIf(move -> move.getKey().equals(move.getValue()));
        units.forEach((file, unit) -> {
            if (file.owner == SourceFile.Owner.OWN) {
                moves.forEach((from, to) -> move(file, packageOf(unit), from, to));
            }
        });
        return !moves.isEmpty();
    }

    private static void move(SourceFile file, String current, String from, String to) {
        String quoted = Pattern.quote(from);
        if (!from.isEmpty()) {
            String imported = to.isEmpty() ? "" : "import " + to + ".$1;";
            file.text = file.text.replaceAll("import +" + quoted + "\\.([A-Z]\\w*|\\*) *;", imported);
        }
        if (current.equals(from)) {
            String line = to.isEmpty() ? "" : "package " + to + ";";
            file.text = from.isEmpty() ? line + file.text : file.text.replaceFirst("package\\s+" + quoted + "\\s*;", line);
        }
    }
}
