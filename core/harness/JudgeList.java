// Lists the JUnit tests of a source, one line of JSON each. It only parses, as there is no submission
// to compile them with.
import com.sun.source.tree.*;
import com.sun.source.util.JavacTask;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.lang.model.element.Modifier;
import javax.tools.*;

public class JudgeList {
    static final Set<String> OF_TESTS = Set.of("Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate");
    static final Set<String> OF_SKIPPED = Set.of("Disabled", "Ignore");

    /** By their simple names. */
    static final Map<String, ClassTree> classes = new HashMap<>();
    /** From `class#method` to whether it is skipped. */
    static final Map<String, Boolean> tests = new LinkedHashMap<>();

    public static void main(String[] files) throws Exception {
        for (String needed : List.of("platform.launcher.Launcher", "jupiter.engine.JupiterTestEngine", "vintage.engine.VintageTestEngine", "Test")) {
            if (JudgeList.class.getResource("/org/junit/" + needed.replace('.', '/') + ".class") != null) continue;
            System.out.println("{\"lacks\": \"JUnit; `apt install junit5` gives it, or name its jars under `include` in [languages.java]\"}");
            return;
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var complaints = new DiagnosticCollector<JavaFileObject>();
        var sources = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8).getJavaFileObjects(files);
        var units = ((JavacTask) compiler.getTask(null, null, complaints, List.of("-proc:none"), null, sources)).parse();
        for (var complaint : complaints.getDiagnostics()) {
            if (complaint.getKind() != Diagnostic.Kind.ERROR || complaint.getCode().contains("unmappable")) continue;
            System.err.println(complaint);
            System.exit(1);
        }
        for (CompilationUnitTree unit : units) unit.getTypeDecls().forEach(JudgeList::note);
        for (CompilationUnitTree unit : units) {
            String start = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
            unit.getTypeDecls().forEach(type -> list(start, type, false));
        }
        Set<String> owners = new LinkedHashSet<>();
        tests.keySet().forEach(test -> owners.add(test.split("#")[0]));
        tests.forEach((test, isSkipped) -> System.out.printf(
            "{\"name\": \"%s\", \"owner\": \"%s\", \"skipped\": %b, \"args\": [\"%s\", \"%d\", \"%s\"]}%n",
            test.split("#")[1], test.replaceAll(".*[.$](?=.*#)|#.*", ""), isSkipped, test, tests.size(), String.join(",", owners)));
    }

    static void note(Tree tree) {
        if (!(tree instanceof ClassTree)) return;
        classes.put(((ClassTree) tree).getSimpleName().toString(), (ClassTree) tree);
        ((ClassTree) tree).getMembers().forEach(JudgeList::note);
    }

    static void list(String start, Tree tree, boolean isSkipped) {
        if (!(tree instanceof ClassTree)) return;
        ClassTree type = (ClassTree) tree;
        String name = start + type.getSimpleName();
        isSkipped |= isMarked(type.getModifiers(), OF_SKIPPED);
        if (type.getKind() == Tree.Kind.CLASS && !type.getModifiers().getFlags().contains(Modifier.ABSTRACT)) {
            List<ClassTree> line = new ArrayList<>();
            for (ClassTree own = type; own != null && !line.contains(own); own = classes.get(simple(own.getExtendsClause()))) line.add(own);
            boolean isOfJUnit3 = simple(line.get(line.size() - 1).getExtendsClause()).equals("TestCase");
            for (ClassTree own : line) {
                for (Tree member : own.getMembers()) {
                    if (!(member instanceof MethodTree)) continue;
                    MethodTree method = (MethodTree) member;
                    boolean isTest = isMarked(method.getModifiers(), OF_TESTS) || isOfJUnit3 && method.getName().toString().startsWith("test");
                    if (isTest) tests.putIfAbsent(name + "#" + method.getName(), isSkipped || isMarked(method.getModifiers(), OF_SKIPPED));
                }
            }
        }
        for (Tree member : type.getMembers()) list(name + "$", member, isSkipped);
    }

    static boolean isMarked(ModifiersTree modifiers, Set<String> marks) {
        return modifiers.getAnnotations().stream().anyMatch(mark -> marks.contains(simple(mark.getAnnotationType())));
    }

    static String simple(Tree type) {
        return String.valueOf(type).replaceAll("<.*", "").replaceAll(".*\\.", "");
    }
}
