package dev.study.cli.adapters;

import static dev.study.testkit.VectorClients.location;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.adapter.StudyAdapter;
import dev.study.cli.Project;
import dev.study.core.Observation;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.grading.Grading;
import dev.study.grading.Judgment;
import dev.study.testkit.Repository;
import dev.study.testkit.VectorClients;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** The clients of the worker protocol, and what tests of them share. */
public final class Workers {
    public static final Path CLIENTS = Repository.ROOT.resolve("clients");

    public static final String PYTHON = VectorClients.PYTHON;

    private Workers() {}

    static List<String> python(Object adapter) {
        return List.of(PYTHON, "-B", CLIENTS.resolve("python/study_worker.py").toString(), adapter.toString());
    }

    /** Compiles a class into a folder, against the adapter API and other folders. */
    public static void compile(Project project, String folder, String name, String source, String... others) {
        Path file = project.write("sources/" + folder + "/" + name + ".java", source);
        String classpath = Stream.concat(
                        Stream.of(location(StudyAdapter.class)),
                        Stream.of(others)
                                .map(other -> project.folder.resolve(other).toString()))
                .collect(Collectors.joining(":"));
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                classpath,
                                "-d",
                                project.folder.resolve(folder).toString(),
                                file.toString()))
                .isZero();
    }

    static TrialRecord trial(Result result, int scenario, int arm) {
        return result.trial(new TrialId(1, scenario, arm));
    }

    /** The product of a trial's last goal, as text. */
    public static String output(TrialRecord trial) {
        assertThat(trial.attempt().failure()).isNull();
        List<Observation> goals = trial.attempt().observations();
        return Json.text(goals.get(goals.size() - 1).product().value());
    }

    /** Grades the result in {@code out}. */
    static List<Judgment> judgments(Project project, String... flags) {
        String id = gradingId(project, flags);
        List<Judgment> judgments = new ArrayList<>();
        try (Result result = project.open("out")) {
            Grading.open(result, id).forEach(judgments::add);
        }
        return judgments;
    }

    static String gradingId(Project project, String... flags) {
        return project.study(Stream.concat(Stream.of("grade", "out"), Stream.of(flags))
                        .toArray(String[]::new))
                .exits(0)
                .json()
                .path("grading")
                .asString();
    }

    /** The processes that still run with a file of the project on their command line. */
    static List<String> running(Project project) {
        return ProcessHandle.allProcesses()
                .flatMap(process -> process.info().commandLine().stream())
                .filter(line -> line.contains(project.folder.toString()))
                .toList();
    }
}
