package judgetesting;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the tests that the order names, and reports each as it starts and ends. */
final class Execution implements TestExecutionListener {
    private static final int LONGEST_MESSAGE = 4000;
    private static final int MOST_FRAMES = 8;
    private static final int MOST_CAUSES = 8;
    private static final String LIBRARIES = "(org\\.(junit|opentest4j|hamcrest|assertj|mockito)|junit|java|jdk|sun|judgetesting)\\..*";

    private final Set<String> wanted;
    private final List<String> ownFiles;
    private final String token;
    private final OutputStream report;
    private TestPlan plan;

    Execution(Order order, Set<String> wanted) throws IOException {
        this.wanted = wanted;
        this.ownFiles = order.all("own");
        this.token = String.join("", order.all("token"));
        this.report = new FileOutputStream(Order.REPORT.toFile());
    }

    private void tell(String event, Object facts) {
        try {
            report.write((token + Order.json(Collections.singletonMap(event, facts)) + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private Map<String, Object> outcome(Throwable thrown, boolean isAborted) {
        // What is wrapped, as by a failed initializer or by JUnit itself, says more than the wrapping.
        for (int depth = 0; depth < MOST_CAUSES && !(thrown instanceof AssertionError) && thrown.getCause() != null; depth++) {
            thrown = thrown.getCause();
        }
        Set<String> places = new LinkedHashSet<>();
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (places.size() < MOST_FRAMES && !frame.getClassName().matches(LIBRARIES)) {
                places.add(frame.getFileName() + ":" + frame.getLineNumber());
            }
        }
        String innermost = places.isEmpty() ? "/" : places.iterator().next().replaceFirst(":.*", "");
        boolean isFromStudent = ownFiles.stream().anyMatch(path -> ("/" + path).endsWith("/" + innermost));
        boolean isUnwritten = thrown.getClass() == LinkageError.class;
        boolean isAssertion = thrown instanceof AssertionError;
        String name = thrown.getClass().getSimpleName();
        String said = thrown.getMessage() == null ? "" : thrown.getMessage().strip();
        String message = (isAssertion || isUnwritten) && !said.isEmpty() ? said : said.isEmpty() ? name : name + ": " + said;
        Map<String, Object> outcome = new HashMap<>();
        outcome.put("status", isAborted && !isFromStudent ? "skipped" : isAborted || isAssertion ? "failed" : "crashed");
        outcome.put("message", message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)));
        outcome.put("trace", String.join("\n", places));
        outcome.put("exception", isUnwritten ? null : name);
        return outcome;
    }

    /** Gives an outcome to a test, or to all the tests in a class. */
    private void end(TestIdentifier node, Map<String, Object> outcome) {
        String id = enclosingId(node);
        if (id != null) {
            tell("ended", List.of(id, outcome));
        } else {
            plan.getChildren(node).forEach(child -> end(child, outcome));
        }
    }

    /** The id of the outermost method that a node is, or is within. */
    private String enclosingId(TestIdentifier node) {
        String outer = plan.getParent(node).map(this::enclosingId).orElse(null);
        return outer != null ? outer : Listing.idOf(node);
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
    }

    @Override
    public void executionStarted(TestIdentifier node) {
        if (enclosingId(node) != null) {
            tell("started", enclosingId(node));
        } else {
            // A class's own set-up may hang, and then that is its first test's doing.
            plan.getChildren(node).stream().limit(1).forEach(this::executionStarted);
        }
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        if (plan.getParent(node).map(this::enclosingId).isEmpty()) {
            end(node, Map.of("status", "skipped", "message", String.valueOf(reason)));
        }
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        boolean isAborted = result.getStatus() == TestExecutionResult.Status.ABORTED;
        boolean isPartOfMethod = plan.getParent(node).map(this::enclosingId).isPresent();
        if (result.getThrowable().isPresent()) {
            Map<String, Object> outcome = outcome(result.getThrowable().get(), isAborted);
            // An assumption that leaves out some of a test's arguments is the teacher's way of choosing them.
            if (!isPartOfMethod || !outcome.get("status").equals("skipped")) {
                end(node, outcome);
            }
        } else if (enclosingId(node) != null && !isPartOfMethod) {
            end(node, Map.of("status", "passed"));
        }
        // JUnit 4 reports a class that it could not set up as a test of its own.
        String id = enclosingId(node);
        if (id != null && id.endsWith("#initializationError") && result.getThrowable().isPresent()) {
            failClass(id.split("#")[0], outcome(result.getThrowable().get(), false));
        }
    }

    private void failClass(String name, Map<String, Object> outcome) {
        wanted.stream().filter(id -> id.startsWith(name + "#")).forEach(id -> tell("ended", List.of(id, outcome)));
    }

    void run(ClassLoader loader) {
        tell("loading", "");
        PostDiscoveryFilter onlyWanted = test -> {
            String id = Listing.idOf(test.getSource().orElse(null));
            return FilterResult.includedIf(id == null || wanted.contains(id) || id.endsWith("#initializationError"));
        };
        LauncherDiscoveryRequestBuilder request = Listing.request().filters(onlyWanted);
        Set<String> names = new LinkedHashSet<>();
        wanted.forEach(id -> names.add(id.split("#")[0]));
        for (String name : names) {
            try {
                request.selectors(DiscoverySelectors.selectClass(Class.forName(name, false, loader)));
            } catch (ClassNotFoundException | LinkageError absent) {
                failClass(name, Map.of("status", "crashed", "message", "its class of tests does not compile with this submission"));
            }
        }
        LauncherFactory.create().execute(request.build(), this);
        tell("done", null);
    }

    public static void main(String[] arguments) throws IOException {
        Order order = new Order();
        Files.delete(Order.FILE);
        new Execution(order, new LinkedHashSet<>(order.all("test"))).run(TestClasses.take().install(order.all("resources")));
        System.out.flush();
        // A thread or a hook that the submission left must not hold up the end.
        Runtime.getRuntime().halt(0);
    }
}
