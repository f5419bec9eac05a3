package judgetesting;

import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Has JUnit list the tests in the teacher's classes. A method is one test, however many arguments it is run with. */
final class Listing {
    private final Compilation compilation;
    private final Order order;
    private final Map<String, Map<String, Object>> tests = new LinkedHashMap<>();

    Listing(Compilation compilation, Order order) {
        this.compilation = compilation;
        this.order = order;
    }

    /** `Class#method`, or null for what is no method. */
    static String idOf(Object source) {
        if (!(source instanceof MethodSource)) {
            return null;
        }
        MethodSource method = (MethodSource) source;
        return method.getClassName() + "#" + method.getMethodName().replaceFirst("[\\[(].*", "");
    }

    static String idOf(TestIdentifier test) {
        return idOf(test.getSource().orElse(null));
    }

    /** The suite engine would run tests twice. A teacher's wish to run them side by side would leave a hang without a culprit. */
    static LauncherDiscoveryRequestBuilder request() {
        return LauncherDiscoveryRequestBuilder.request()
                .filters(EngineFilter.excludeEngines("junit-platform-suite"))
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
    }

    private static Annotation annotation(AnnotatedElement element, String names) {
        for (Annotation annotation : element.getAnnotations()) {
            if (annotation.annotationType().getSimpleName().matches(names)) {
                return annotation;
            }
        }
        return null;
    }

    /** The value of the first of some elements that an annotation has. */
    private static Object valueOf(Annotation annotation, String... names) throws ReflectiveOperationException {
        for (Method element : annotation.annotationType().getDeclaredMethods()) {
            if (List.of(names).contains(element.getName())) {
                element.setAccessible(true);
                return element.invoke(annotation);
            }
        }
        return null;
    }

    private void note(String id, ClassLoader loader) throws ReflectiveOperationException, Compilation.Stop {
        String[] parts = id.split("#");
        Class<?> type = Class.forName(parts[0], false, loader);
        List<Method> methods = ReflectionSupport.findMethods(type, method -> method.getName().equals(parts[1]), HierarchyTraversalMode.BOTTOM_UP);
        if (methods.isEmpty()) {
            throw new Compilation.Stop("fault", "JUnit cannot set up " + parts[0] + " (" + parts[1] + ")");
        }
        Map<String, Object> test = new HashMap<>();
        test.put("id", id);
        test.put("name", parts[0].replaceFirst(".*\\.", "").replace('$', '/') + "/" + parts[1]);
        boolean isSkipped = methods.stream().allMatch(method -> annotation(method, "Disabled|Ignore") != null);
        for (Class<?> outer = type; outer != null; outer = outer.getEnclosingClass()) {
            isSkipped |= annotation(outer, "Disabled|Ignore") != null;
        }
        test.put("is_skipped", isSkipped);
        List<Object> places = new ArrayList<>();
        for (Method method : methods) {
            SourceFile source = compilation.classes.sources.get(method.getDeclaringClass().getName());
            if (source != null) {
                places.add(Map.of("file", source.path, "line", 0));
            }
        }
        test.put("places", places);
        // The annotation that Gradescope's runners for JUnit read.
        Annotation graded = annotation(methods.get(0), "GradedTest");
        if (graded != null) {
            test.put("weight", valueOf(graded, "max_score", "points"));
            Object visibility = valueOf(graded, "visibility");
            test.put("is_visible", visibility == null ? null : visibility.toString().equalsIgnoreCase("visible"));
        }
        tests.put(id, test);
    }

    private void walk(TestPlan plan, TestIdentifier node, Set<String> ids) {
        if (idOf(node) != null) {
            ids.add(idOf(node));
        } else if (node.isTest()) {
            ids.add(node.getDisplayName() + "#");
        }
        plan.getChildren(node).forEach(child -> walk(plan, child, ids));
    }

    void list() throws IOException, ReflectiveOperationException, Compilation.Stop {
        ClassLoader loader = compilation.classes.install(order.all("resources"));
        LauncherDiscoveryRequestBuilder builder = request();
        for (Map.Entry<String, SourceFile> entry : compilation.classes.sources.entrySet()) {
            String outer = entry.getKey().replaceFirst(".*\\.", "").replaceFirst("\\$.*", "");
            if (entry.getValue().owner == SourceFile.Owner.TEACHER && order.all("classes").stream().allMatch(outer::matches)) {
                builder.selectors(DiscoverySelectors.selectClass(Class.forName(entry.getKey(), false, loader)));
            }
        }
        if (!order.all("excluded").isEmpty()) {
            builder.filters(TagFilter.excludeTags(order.all("excluded")));
        }
        LauncherDiscoveryRequest request = builder.build();
        TestPlan plan = LauncherFactory.create().discover(request);
        Set<String> ids = new java.util.LinkedHashSet<>();
        plan.getRoots().forEach(root -> walk(plan, root, ids));
        for (String id : ids) {
            if (id.endsWith("#")) {
                throw new Compilation.Stop("fault", "JUnit has a test that is no method, or cannot set up a class: " + id.replace("#", ""));
            }
            note(id, loader);
        }
        if (compilation.files.stream().anyMatch(file -> file.text.contains("jupiter.api.condition"))) {
            noteConditions(request, plan);
        }
    }

    /** Only a run tells which tests are not for this machine. */
    private void noteConditions(LauncherDiscoveryRequest request, TestPlan plan) {
        Set<String> skipped = new HashSet<>();
        LauncherFactory.create().execute(request, new TestExecutionListener() {
            @Override
            public void executionSkipped(TestIdentifier node, String reason) {
                if (plan.getParent(node).map(Listing::idOf).isEmpty()) {
                    walk(plan, node, skipped);
                }
            }
        });
        skipped.stream().filter(tests::containsKey).forEach(id -> tests.get(id).put("is_skipped", true));
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Order order = new Order();
        Compilation compilation = new Compilation(order, true);
        Map<String, Object> survey = new HashMap<>();
        try {
            compilation.run();
            Listing listing = new Listing(compilation, order);
            listing.list();
            survey.put("framework", "JUnit");
            survey.put("tests", listing.tests.values());
            survey.put("has_built", compilation.isWhole);
        } catch (Compilation.Stop stop) {
            survey.put("failure", stop.getMessage());
        }
        order.answer(survey);
        System.exit(0);
    }
}
