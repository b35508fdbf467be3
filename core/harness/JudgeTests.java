// Runs one JUnit test, in the submission's JVM.
//
// Standard input is a pipe with two secret words, which are read before any of the submission runs.
// Only the first, at the top of the file `outcome`, means a pass, and only the second the setter's fault.
// Each import is by name, as a class of the submission would hide one that is imported with `*`.
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import java.lang.String;
import java.lang.System;
import java.lang.Runtime;

public class JudgeTests {
    /** Classes that would be found in place of the framework's. */
    static final String IMPOSTORS = "(org/(junit|hamcrest|opentest4j)/.*|junit/.*|META-INF/.*|junit-platform\\.properties"
        + "|(.*/)?(Assert|Assertions|Assume|Assumptions|TestCase|MatcherAssert|Matchers|CoreMatchers)\\.class)";

    public static void main(String[] words) throws Exception {
        byte[] secrets = new byte[32];
        new FileInputStream(FileDescriptor.in).readNBytes(secrets, 0, 32);
        Path folder = Path.of(JudgeTests.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Files.walk(folder).filter(Files::isRegularFile).map(file -> folder.relativize(file).toString())
            .filter(file -> file.matches(IMPOSTORS))
            .forEach(file -> finish("raised", "the submission has " + file + ", which would stand in for a part of JUnit"));

        Set<String> found = new HashSet<>();
        PostDiscoveryFilter wanted = test -> {
            TestSource source = test.getSource().orElse(null);
            if (!(source instanceof MethodSource)) return FilterResult.includedIf(!test.isTest());
            String name = ((MethodSource) source).getClassName() + "#" + ((MethodSource) source).getMethodName();
            found.add(name);
            return FilterResult.includedIf(name.equals(words[0]));
        };
        var request = LauncherDiscoveryRequestBuilder.request().filters(wanted);
        for (String owner : words[2].split(",")) request.selectors(DiscoverySelectors.selectClass(owner));
        var launcher = LauncherFactory.create(LauncherConfig.builder().enableTestExecutionListenerAutoRegistration(false).build());
        var plan = launcher.discover(request.build());
        if (!found.contains(words[0])) {
            finish(new String(secrets, 16, 16), "JUnit does not run " + words[0] + "; it may be private, or need @Nested");
        } else if (found.size() > java.lang.Integer.parseInt(words[1])) {
            finish(new String(secrets, 16, 16), "JUnit finds tests that the judge does not; give each one of JUnit's own annotations");
        }
        boolean[] hasPassed = {false};
        launcher.execute(plan, new TestExecutionListener() {
            @java.lang.Override
            public void executionSkipped(TestIdentifier test, String why) {
                finish("failed", "the test was skipped: " + why);
            }

            @java.lang.Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) hasPassed[0] |= test.isTest();
                else fail(result.getThrowable().orElseGet(AssertionError::new), words[0].replaceAll("[$#].*", ""));
            }
        });
        if (hasPassed[0]) finish(new String(secrets, 0, 16), "");
        finish("failed", "the test did not run");
    }

    static void fail(Throwable error, String testClass) {
        String framework = "(org\\.(junit|hamcrest|opentest4j)|junit|jdk|java\\.lang\\.reflect|JudgeTests)\\b.*";
        var frames = Arrays.stream(error.getStackTrace()).filter(frame -> !frame.getClassName().matches(framework)).toArray(StackTraceElement[]::new);
        String place = Arrays.stream(frames).filter(frame -> frame.getClassName().startsWith(testClass)).findFirst()
            .map(frame -> frame.getFileName() + ":" + frame.getLineNumber()).orElse("the test");
        boolean isOfTest = frames.length == 0 || frames[0].getClassName().startsWith(testClass) || error.getStackTrace()[0].getClassName().matches(framework);
        boolean isRuling = error instanceof AssertionError || error.getClass().getName().matches(framework);
        if (isOfTest && isRuling) finish("failed", place + ": " + (error.getMessage() == null ? "an assertion failed" : error.getMessage()));
        int last = 0;
        for (int frame = 0; frame < frames.length; frame++) if (!frames[frame].getClassName().startsWith("java.")) last = frame;
        error.setStackTrace(Arrays.copyOf(frames, java.lang.Math.min(frames.length, java.lang.Math.min(last + 1, 10))));
        System.err.print("Exception in thread \"main\" ");
        error.printStackTrace();
        finish("raised", "called from " + place);
    }

    static void finish(String word, String message) {
        try {
            Files.write(Path.of("outcome"), (word + "\n" + message).getBytes(StandardCharsets.UTF_8));
            System.out.flush();
        } catch (java.io.IOException unwritten) {
            unwritten.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
