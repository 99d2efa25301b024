package dev.study.cli.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.adapter.StudyAdapter;
import dev.study.api.Study;
import dev.study.cli.Project;
import dev.study.core.result.Result;
import dev.study.testkit.Slow;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class JavaAdapterTest {
    private static final String ADAPTER = """
            import dev.study.adapter.*;
            import java.util.List;
            public class Desk implements StudyAdapter {
                public Object execute(Goal goal, Trial trial) throws Exception {
                    lib.Base library = new lib.Library();
                    return goal.text().equals("version") ? library.toString() : Class.forName(goal.text()).getName();
                }
                public List<String> validate(String kind, Object value) {
                    return "peek".equals(value) ? List.of(new lib.Library().toString())
                            : "wrong".equals(value) ? List.of("say something else") : List.of();
                }
                public Grade grade(GradeRequest request) {
                    return Grade.of(true, "peek".equals(request.output()) ? "" : new lib.Library().toString());
                }
            }
            """;

    @TempDir
    static Path folder;

    private static Project project;

    @BeforeAll
    static void build() {
        project = new Project(folder);
        for (String version : List.of("v1", "v2")) {
            Workers.compile(project, version, "Base", "package lib; public class Base {}");
            Workers.compile(
                    project,
                    version,
                    "Library",
                    "package lib; public class Library extends Base { public String toString() { return \"" + version
                            + "\"; } }",
                    version);
            jar(version + "-lib/library.jar", "-C", folder.resolve(version).toString(), ".");
        }
        Workers.compile(project, "classes", "Desk", ADAPTER, "v1");
    }

    private static void jar(String name, String... arguments) {
        Path file = project.write(name, "");
        assertThat(ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(
                                System.out,
                                System.err,
                                Stream.concat(Stream.of("-c", "-f", file.toString()), Stream.of(arguments))
                                        .toArray(String[]::new)))
                .isZero();
    }

    private static void study(String arms, String rest, String... inputs) {
        project.write(
                "study.yaml",
                "arms: " + arms + "\nscenarios:\n"
                        + Stream.of(inputs)
                                .map(input -> "  - {id: %s, goals: [{id: g, input: %<s}]}\n".formatted(input))
                                .collect(Collectors.joining())
                        + (rest.isEmpty() ? "criteria: [{id: new, assertion: {equals: v2}}]" : rest));
    }

    @Test
    void twoArmsRunTwoVersionsOfOneJarAlsoWhenFrozen() {
        study("""
                {old: {java: {class: Desk, classpath: [classes, v1-lib/library.jar]}, subject: v1-lib/library.jar},
                 new: {java: {class: Desk, classpath: [classes, "v2-lib/*"]}, subject: v2-lib}}""", "", "version");
        project.study("freeze", "study.yaml", "--to", "frozen").exits(0);

        Project.Ran ran = project.study("run", "study", "--closure", "frozen", "--format", "json")
                .exits(0);

        assertThat(ran.counts("old")).containsExactly(0, 1, 0);
        assertThat(ran.counts("new")).containsExactly(1, 0, 0);
    }

    @Test
    void anAdapterSeesOnlyTheJdkTheApiAndWhatItsClasspathDoesNotExclude() {
        study(
                "{a: {java: {class: Desk, classpath: [classes, v1], exclude: [java.sql.*]}}}",
                "",
                "java.net.http.HttpClient",
                "tools.jackson.core.JsonParser",
                "dev.study.adapter.internal.AdapterMain",
                "java.sql.Date");

        project.study("execute", "study.yaml", "--out", "seen").exits(0);

        try (Result result = project.open("seen")) {
            assertThat(Workers.output(Workers.trial(result, 1, 1))).isEqualTo("java.net.http.HttpClient");
            assertThat(result.trials().subList(1, 4))
                    .map(id -> result.trial(id).attempt().failure().message())
                    .containsExactly(
                            "java.lang.ClassNotFoundException: tools.jackson.core.JsonParser",
                            "java.lang.ClassNotFoundException: dev.study.adapter.internal.AdapterMain",
                            "java.lang.ClassNotFoundException: java.sql.Date is barred by exclude");
        }
    }

    @Test
    void checkShowsTheAdaptersFindingsWithTheirLines() {
        study("{a: {java: {class: Desk, classpath: [classes, v1]}, agent: v1}}", "", "version", "wrong");

        assertThat(project.study("check", "study.yaml").exits(64).err())
                .contains("study:CONFIG", "study.yaml:4: goal \"g\" of scenario \"wrong\": say something else");
    }

    @Test
    void neitherValidateNorGradeMayLoadWhatIsUnderStudy() {
        String arms =
                "{a: {java: {class: Desk, classpath: [classes, v1-lib/library.jar]}, subject: v1-lib/library.jar}}";
        study(arms, "", "peek");
        assertThat(project.study("check", "study.yaml").exits(64).err())
                .contains("study.yaml:1:", "lib.Library is under study");

        study(arms, "criteria: [{id: c, assertion: {adapter: x}}]", "version");
        project.study("execute", "study.yaml", "--out", "out").exits(0);
        assertThat(Workers.judgments(project).get(0).reason()).contains("lib.Library is under study");
    }

    @Test
    void checkRunsNothingOfAnAdapterThatDoesNotValidate() {
        Workers.compile(project, "plain", "Plain", """
                public class Plain implements dev.study.adapter.StudyAdapter {
                    static { System.exit(9); }
                    public Object execute(dev.study.adapter.Goal goal, dev.study.adapter.Trial trial) { return 1; }
                }
                """);
        study("{a: {java: {class: Plain, classpath: plain}, agent: plain}}", "", "any");

        project.study("check", "study.yaml").exits(0);
    }

    @Test
    void aClasspathEntryThatChangesInMidRunIsNamedAndNothingIsSealed() {
        Workers.compile(project, "edited", "Editor", """
                import java.nio.file.*;
                public class Editor implements dev.study.adapter.StudyAdapter {
                    public Object execute(dev.study.adapter.Goal goal, dev.study.adapter.Trial trial) throws Exception {
                        return Files.writeString(Path.of(System.getProperty("java.class.path"), "new.txt"), "").toString();
                    }
                }
                """);
        study("{a: {java: {class: Editor, classpath: edited}}}", "", "any");

        assertThat(project.study("execute", "study.yaml", "--out", "mixed")
                        .exits(1)
                        .err())
                .contains("edited/new.txt");
        assertThat(folder.resolve("mixed/seal.json")).doesNotExist();
    }

    @Test
    void checkNamesAClassThatIsMissingOrNoAdapter() {
        study(
                "{a: {java: {class: Dsk, classpath: [classes]}}, b: {java: {class: lib.Base, classpath: [v1]}}}",
                "",
                "any");

        assertThat(project.study("check", "study.yaml").exits(64).err())
                .contains("ClassNotFoundException: Dsk", "lib.Base does not implement dev.study.adapter.StudyAdapter");
    }

    @Test
    void aManifestCannotAddCodeThatWasNotCaptured() {
        jar(
                "chain.jar",
                "-m",
                project.write("manifest", "Class-Path: v1-lib/library.jar\n").toString(),
                "-C",
                folder.resolve("classes").toString(),
                ".");
        study("{a: {java: {class: Desk, classpath: [chain.jar, absent.jar]}}}", "", "any");

        assertThat(project.study("check", "study.yaml").exits(64).err())
                .contains(
                        "2 problems",
                        "adds \"v1-lib/library.jar\" to the classpath",
                        "no file or folder \"absent.jar\"");
    }

    @Test
    void aPartOfAFolderOfClassesIsBarredToo() {
        for (String part : List.of("v1/lib", "v1/lib/Library.class")) {
            study("{a: {java: {class: Desk, classpath: [classes, v1]}, subject: %s}}".formatted(part), "", "peek");

            assertThat(project.study("check", "study.yaml").exits(64).err()).contains("is under study");
        }
    }

    @Test
    void anInProcessArmIsBoundToItsClasses() throws Exception {
        String source = "public class Held { public static dev.study.adapter.StudyAdapter arm = (goal, trial) -> %d; }";
        Workers.compile(project, "held", "Held", source.formatted(1));
        try (var loader =
                new URLClassLoader(new URL[] {folder.resolve("held").toUri().toURL()})) {
            var adapter =
                    (StudyAdapter) loader.loadClass("Held").getField("arm").get(null);
            Study study = Study.named("held")
                    .rows(List.of(Map.of("q", "x")))
                    .input("{{q}}")
                    .arm("held", adapter)
                    .arm("compiler", text -> {
                        Workers.compile(project, "held", "Held", source.formatted(2));
                        return text;
                    })
                    .criterion("c", Map.of("equals", "1"))
                    .out(folder.resolve("redone"));
            String before = study.check().fingerprint();

            assertThatThrownBy(study::execute).hasMessageContaining("Held.class changed");
            assertThat(folder.resolve("redone/seal.json")).doesNotExist();
            assertThat(study.check().fingerprint()).isNotEqualTo(before);
        }
    }
}
