/**
 * Runs one JUnit 5 test, given as Class#method, and writes its outcome as JUnit XML to the file that is named first.
 * Nothing is imported, since the submission's classes share this package and may have any name.
 */
public final class JudgeJunit {
    private static java.lang.String escaped(java.lang.Object value) {
        java.lang.String text = java.lang.String.valueOf(value).replaceAll("[\\x00-\\x08\\x0b-\\x1f\\ufffe\\uffff]", "?");
        return text.replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
    }

    private static java.lang.String outcome(java.lang.Throwable thrown, boolean isAborted) {
        java.lang.StringBuilder trace = new java.lang.StringBuilder(thrown + "\n");
        for (java.lang.StackTraceElement frame : thrown.getStackTrace()) {
            if (!frame.getClassName().matches("(org\\.junit|java|jdk|sun)\\..*|JudgeJunit") && trace.length() < 4000) {
                trace.append("\tat ").append(frame).append('\n');
            }
        }
        boolean isFailure = thrown instanceof java.lang.AssertionError;
        java.lang.String kind = isAborted ? "skipped" : isFailure ? "failure" : "error";
        return "<" + kind + " message=\"" + escaped(isFailure ? thrown.getMessage() : thrown) + "\">" + escaped(trace) + "</" + kind + ">";
    }

    public static void main(java.lang.String[] arguments) throws java.io.IOException {
        java.lang.String[] wanted = arguments[1].split("#");
        java.lang.StringBuffer cases = new java.lang.StringBuffer();
        org.junit.platform.launcher.PostDiscoveryFilter onlyWanted = test -> {
            java.lang.Object source = test.getSource().orElse(null);
            return org.junit.platform.engine.FilterResult.includedIf(!(source instanceof org.junit.platform.engine.support.descriptor.MethodSource)
                    || ((org.junit.platform.engine.support.descriptor.MethodSource) source).getMethodName().equals(wanted[1])
                            && ((org.junit.platform.engine.support.descriptor.MethodSource) source).getClassName().equals(wanted[0]));
        };
        org.junit.platform.launcher.core.LauncherFactory.create().execute(
                org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder.request()
                        .selectors(org.junit.platform.engine.discovery.DiscoverySelectors.selectClass(wanted[0]))
                        .filters(onlyWanted, org.junit.platform.launcher.EngineFilter.includeEngines("junit-jupiter"))
                        .build(),
                new org.junit.platform.launcher.TestExecutionListener() {
                    @java.lang.Override
                    public void executionFinished(org.junit.platform.launcher.TestIdentifier test, org.junit.platform.engine.TestExecutionResult result) {
                        boolean isAborted = result.getStatus() == org.junit.platform.engine.TestExecutionResult.Status.ABORTED;
                        if (test.isTest() || result.getThrowable().isPresent()) {
                            cases.append("<testcase>" + result.getThrowable().map(thrown -> outcome(thrown, isAborted)).orElse("") + "</testcase>");
                        }
                    }
                });
        java.nio.file.Files.write(java.nio.file.Paths.get(arguments[0]), ("<testsuite>" + cases + "</testsuite>").getBytes("UTF-8"));
        java.lang.System.exit(0);
    }
}
