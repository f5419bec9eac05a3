package judgetesting;

import java.util.Set;

/** Compiles and runs a few tests, so that the JVM can archive the classes which every build and run will load. */
final class Rehearsal {
    private static final String TESTS = "import java.util.*; import org.junit.jupiter.api.*;"
            + "class Five { enum E { A } List<Integer> all = new ArrayList<>(); @BeforeEach void fill() { for (int at = 0; at < 3; at++) all.add(at); }"
            + " @Test @DisplayName(\"a\") void passes() { switch (E.A) { case A: all.forEach(item -> Assertions.assertTrue(item < 3)); } }"
            + " @Test void fails() { try { Assertions.assertThrows(Exception.class, () -> all.get(9)); } finally { Assertions.assertEquals(\"\" + all, 2); } }"
            + " @Test void lacks() { unwritten(); }"
            + " @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = 1) void many(int n) {}"
            + " public static class Four { @org.junit.Test public void fails() { org.junit.Assert.assertEquals(1, 2); } } }";

    private Rehearsal() {}

    public static void main(String[] arguments) throws Exception {
        Order order = new Order();
        Compilation compilation = new Compilation(order, true);
        compilation.files.add(new SourceFile("Five.java", SourceFile.Owner.TEACHER, TESTS));
        compilation.run();
        Set<String> tests = Set.of("Five#passes", "Five#fails", "Five#lacks", "Five#many", "Five$Four#fails");
        new Execution(order, tests).run(compilation.classes.install(order.all("resources")));
    }
}
