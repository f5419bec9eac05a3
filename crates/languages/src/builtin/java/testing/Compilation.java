package judgetesting;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import judgetesting.SourceFile.Owner;

/**
 * Compiles the teacher's files with a submission's, again and again until that succeeds. Between tries, a student's file
 * with an error is left out, and the teacher's are {@link Salvage salvaged}.
 */
final class Compilation {
    /** An end to it. `kind` is whose: the teacher's `fault`, or the submission's `rejection`. */
    static final class Stop extends Exception {
        final String kind;

        Stop(String kind, String message) {
            super(message);
            this.kind = kind;
        }
    }

    private static final Pattern SYMBOL = Pattern.compile("symbol:\\s+\\w+ (?:<[^>]*>)?([\\w$]+)");
    private static final Pattern OWNER = Pattern.compile("location: (?:variable \\S+ of type|\\w+) ([\\w.$]+)");
    private static final Pattern ABSENT_PACKAGE = Pattern.compile("^package ([a-z][\\w.]*) does not exist");
    private static final int MOST_SHOWN = 10;

    final List<SourceFile> files = new ArrayList<>();
    final TestClasses classes = new TestClasses();
    /** Whether nothing of the teacher's has had to be taken out. */
    boolean isWhole = true;
    private final Order order;
    /** There is no submission yet, so anything may be missing. */
    private final boolean isListing;
    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final JavaFileManager manager = inMemory();
    private final Set<String> missing = new LinkedHashSet<>();
    /** The errors of the student's files that are left out, by the classes that those declare. */
    private final Map<String, String> broken = new LinkedHashMap<>();
    private final Set<String> packages = new HashSet<>();
    private String firstCause;
    private String suspicion;
    private boolean isRepackaged;

    Compilation(Order order, boolean isListing) throws IOException {
        this.order = order;
        this.isListing = isListing;
        for (String[] fact : order.facts) {
            if (List.of("teacher", "own", "stub").contains(fact[0])) {
                String text = new String(Files.readAllBytes(order.folder.resolve(fact[1])), StandardCharsets.UTF_8);
                files.add(new SourceFile(fact[1], Owner.valueOf(fact[0].toUpperCase(Locale.ROOT)), text));
            }
        }
        files.stream().filter(file -> file.owner == Owner.TEACHER).forEach(Names::pinFramework);
    }

    private JavaFileManager inMemory() {
        return new ForwardingJavaFileManager<JavaFileManager>(compiler.getStandardFileManager(null, Locale.ROOT, null)) {
            @Override
            public JavaFileObject getJavaFileForOutput(Location location, String name, JavaFileObject.Kind kind, FileObject source) {
                return new SimpleJavaFileObject(URI.create("class:///"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return new ByteArrayOutputStream() {
                            @Override
                            public void close() {
                                classes.add(name, toByteArray(), (SourceFile) source);
                            }
                        };
                    }
                };
            }
        };
    }

    private static String shown(List<Diagnostic<? extends JavaFileObject>> errors) {
        List<String> texts = new ArrayList<>();
        errors.stream().limit(MOST_SHOWN).forEach(error -> texts.add(error.toString()));
        return String.join("\n", texts);
    }

    void run() throws IOException, Stop {
        try (manager) {
            while (!tryOnce()) {
                if (!isListing && !broken.isEmpty() && files.stream().noneMatch(file -> file.owner == Owner.OWN)) {
                    throw new Stop("rejection", String.join("\n", new LinkedHashSet<>(broken.values())));
                }
            }
        }
    }

    /** Says whether the classes are made. If not, something has been changed for the next try. */
    private boolean tryOnce() throws IOException, Stop {
        DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
        String jars = System.getProperty("java.class.path").split(":", 2)[1];
        List<String> options = new ArrayList<>(List.of("-proc:none", "-parameters", "-XDstringConcat=inline", "-Xmaxerrs", "9999", "-cp", jars));
        options.addAll(order.all("flag"));
        JavacTask task = (JavacTask) compiler.getTask(Writer.nullWriter(), manager, said, options, null, files);
        Map<SourceFile, CompilationUnitTree> units = new LinkedHashMap<>();
        task.parse().forEach(unit -> units.put(files.get(units.size()), unit));
        boolean isParsed = errorsIn(said).isEmpty();
        if (isParsed && leaveOutDuplicates(units)) {
            return false;
        }
        if (isParsed) {
            units.forEach((file, unit) -> lookForSigns(file, unit, Trees.instance(task)));
            task.analyze();
        }
        if (errorsIn(said).isEmpty()) {
            task.generate();
        }
        List<Diagnostic<? extends JavaFileObject>> errors = errorsIn(said);
        if (!order.all("flag").isEmpty() && !said.getDiagnostics().isEmpty()) {
            throw new Stop("rejection", shown(said.getDiagnostics()));
        }
        if (!errors.isEmpty() && !leaveOutBroken(units, errors, isParsed)) {
            if (!isParsed) {
                throw new Stop("fault", "the unit tests do not compile. Correct them:\n" + shown(errors));
            }
            mendTeachers(units, errors, Trees.instance(task));
        }
        return errors.isEmpty();
    }

    private static List<Diagnostic<? extends JavaFileObject>> errorsIn(DiagnosticCollector<JavaFileObject> said) {
        List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>(said.getDiagnostics());
        errors.removeIf(error -> error.getKind() != Diagnostic.Kind.ERROR);
        return errors;
    }

    private boolean leaveOutDuplicates(Map<SourceFile, CompilationUnitTree> units) {
        Set<String> declared = new HashSet<>();
        int before = files.size();
        units.forEach((file, unit) -> {
            String home = Names.packageOf(unit);
            packages.add(home);
            List<String> names = Names.declaredIn(unit);
            names.replaceAll(name -> home + "." + name);
            // A student's class in a library's package could stand in for one of the library's.
            boolean isIntruder = home.matches("org\\.(junit|opentest4j|hamcrest|assertj|mockito)\\b.*|junit\\b.*|judgetesting");
            if (file.owner != Owner.TEACHER && (isIntruder || names.stream().anyMatch(declared::contains))) {
                files.remove(file);
            } else {
                declared.addAll(names);
            }
        });
        return files.size() < before;
    }

    private boolean leaveOutBroken(Map<SourceFile, CompilationUnitTree> units, List<Diagnostic<? extends JavaFileObject>> errors, boolean isParsed) throws Stop {
        int before = files.size();
        for (SourceFile file : units.keySet()) {
            List<Diagnostic<? extends JavaFileObject>> its = new ArrayList<>(errors);
            its.removeIf(error -> error.getSource() != file);
            if (its.isEmpty() || file.owner == Owner.TEACHER || file.owner == Owner.STUB && isParsed) {
                continue;
            }
            if (!order.all("unavailable").isEmpty() && its.stream().anyMatch(error -> absentPackage(error) != null)) {
                throw wantOfLibrary(its);
            }
            files.remove(file);
            broken.putIfAbsent(file.path, shown(its));
            Names.declaredIn(units.get(file)).forEach(name -> broken.putIfAbsent(name, shown(its)));
        }
        return files.size() < before;
    }

    private static String found(Pattern pattern, Diagnostic<?> error) {
        Matcher match = pattern.matcher(error.getMessage(Locale.ROOT));
        return match.find() ? match.group(1) : null;
    }

    private String absentPackage(Diagnostic<?> error) {
        String name = found(ABSENT_PACKAGE, error);
        return name == null || packages.stream().anyMatch(known -> (name + ".").startsWith(known + ".") && name.matches(".*[A-Z].*") || known.equals(name)) ? null : name;
    }

    private Stop wantOfLibrary(List<Diagnostic<? extends JavaFileObject>> errors) {
        List<String> unavailable = order.all("unavailable");
        String which = unavailable.isEmpty() ? "" : " These are declared, and were not found: " + String.join(", ", unavailable) + ".";
        return new Stop("fault", "the project uses what is neither in its jars nor in this submission." + which
                + " If a library has it, put that jar in lib/. If students write it, give them a stub:\n" + shown(errors));
    }

    /** Whether a library or the JDK lacks something. Unless the tests have been seen to compile, it may just be too old. */
    private boolean isAboutLibrary(Diagnostic<?> error) {
        String symbol = found(SYMBOL, error);
        String owner = found(OWNER, error);
        if (symbol == null || owner == null || !order.all("has-built").isEmpty()) {
            return false;
        }
        boolean isOfProject = !owner.contains(".") || Character.isUpperCase(owner.charAt(0)) || packages.stream().anyMatch(known -> (owner + ".").startsWith(known + "."));
        return !isOfProject && !owner.equals("java.lang.Object") || symbol.matches("ass(ert|ume)[A-Z].*");
    }

    private void mendTeachers(Map<SourceFile, CompilationUnitTree> units, List<Diagnostic<? extends JavaFileObject>> errors, Trees trees) throws Stop {
        Map<SourceFile, Set<String>> unresolved = new HashMap<>();
        Set<String> absent = new LinkedHashSet<>();
        for (Diagnostic<? extends JavaFileObject> error : errors) {
            if (!(error.getSource() instanceof SourceFile)) {
                throw new Stop("fault", "the unit tests do not compile:\n" + shown(errors));
            }
            SourceFile file = (SourceFile) error.getSource();
            if (error.getCode().contains("cant.resolve") || error.getCode().contains("doesnt.exist")) {
                String code = file.text.substring((int) error.getStartPosition(), (int) Math.max(error.getStartPosition(), error.getEndPosition()));
                unresolved.computeIfAbsent(file, any -> new HashSet<>()).addAll(Arrays.asList(code.split("[^\\w$]+")));
            }
            if (absentPackage(error) != null) {
                absent.add(absentPackage(error));
            }
        }
        if (!isRepackaged && (isRepackaged = Names.repackage(units, unresolved, absent))) {
            return;
        }
        if (!isListing && isWhole && (!absent.isEmpty() || errors.stream().anyMatch(this::isAboutLibrary))) {
            errors.removeIf(error -> absentPackage(error) == null && !isAboutLibrary(error));
            throw wantOfLibrary(errors);
        }
        salvage(units, errors, trees);
    }

    private void salvage(Map<SourceFile, CompilationUnitTree> units, List<Diagnostic<? extends JavaFileObject>> errors, Trees trees) throws Stop {
        for (Diagnostic<? extends JavaFileObject> error : errors) {
            SourceFile file = (SourceFile) error.getSource();
            // Errors of later tries are about what the first took out.
            String cause = isWhole ? error.getMessage(Locale.ROOT).replaceAll("\\s*symbol:\\s*", ": ").replaceAll("\\s+", " ") : firstCause;
            firstCause = firstCause == null ? cause : firstCause;
            if (isWhole && found(SYMBOL, error) != null) {
                missing.add(found(SYMBOL, error));
            }
            Salvage salvage = new Salvage(file, units.get(file), trees.getSourcePositions());
            salvage.mend(error.getPosition(), cause);
            if (isListing && salvage.hasLostTests && file.owner == Owner.TEACHER && file.text.contains("@Test")) {
                throw new Stop("fault", "a class of tests does not compile without the students' code:\n" + error);
            }
        }
        isWhole = false;
        if (files.stream().filter(SourceFile::applyEdits).count() == 0) {
            throw new Stop("fault", "the unit tests do not compile:\n" + shown(errors));
        }
    }

    /** Finds an `equals` that says yes without a look at the other object. */
    private void lookForSigns(SourceFile file, CompilationUnitTree unit, Trees trees) {
        if (file.owner != Owner.OWN) {
            return;
        }
        new TreeScanner<Void, Void>() {
            @Override
            public Void visitMethod(MethodTree method, Void nothing) {
                if (method.getName().contentEquals("equals") && method.getParameters().size() == 1 && method.getBody() != null) {
                    String other = Pattern.quote(method.getParameters().get(0).getName().toString());
                    String body = method.getBody().toString().replaceAll(other + " != null", "true");
                    if (body.matches("(?s).*\\breturn (?!false).*") && !body.matches("(?s).*\\b" + other + "\\b.*")) {
                        long line = unit.getLineMap().getLineNumber(trees.getSourcePositions().getStartPosition(unit, method));
                        suspicion = file.path + ":" + line + " makes an object that is equal to everything";
                    }
                }
                return super.visitMethod(method, nothing);
            }
        }.scan(unit, null);
    }

    /** Compiles, saves the classes, and says what came of it. */
    Map<String, Object> report() throws IOException {
        try {
            run();
        } catch (Stop stop) {
            return Map.of(stop.kind, stop.getMessage());
        }
        classes.save(order.folder);
        Set<String> remarks = new LinkedHashSet<>();
        if (missing.removeIf(broken::containsKey)) {
            broken.values().forEach(errors -> remarks.add("One of its files does not compile:\n" + errors));
        }
        Map<String, Object> report = new HashMap<>(Map.of("missing", missing, "remarks", remarks));
        report.put("suspicion", suspicion);
        return report;
    }
}
