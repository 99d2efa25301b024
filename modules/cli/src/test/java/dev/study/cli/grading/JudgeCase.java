package dev.study.cli.grading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.cli.Project;
import dev.study.core.Role;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.JudgeCall;
import dev.study.grading.Judgment;
import dev.study.testkit.ModelServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What the tests of judges share: a server whose models named judge... follow a script, and a result called "out". */
public abstract class JudgeCase {
    public static final String ASKED = "criteria: [{id: even, assertion: {semantic: 'Is it even?'}}]\n";
    public static final String JUDGE = "judges: [{model: lab/judge}]\n";

    Project project;
    ModelServer server;
    volatile ModelServer.Script judge = JudgeCase::fair;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new Project(folder);
        server = new ModelServer(
                request -> request.model().startsWith("judge") ? judge.answer(request) : ModelServer.quiz(request));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    static ModelServer.Answer says(ModelServer.Request request, String verdict) {
        return ModelServer.say(request, "{\"reason\": \"seen\", \"verdict\": \"" + verdict + "\"}");
    }

    static ModelServer.Answer fair(ModelServer.Request request) {
        return says(request, request.prompt().matches("(?s).*\nA\\d*[02468]\n.*") ? "achieved" : "unsuccessful");
    }

    List<ModelServer.Request> asked() {
        return server.requests.stream()
                .filter(request -> request.model().startsWith("judge"))
                .toList();
    }

    List<Judgment> judgments(String id) {
        List<Judgment> all = new ArrayList<>();
        try (Result result = project.open("out")) {
            Grading.open(result, id).forEach(all::add);
        }
        return all;
    }

    long judgeCalls(String id) {
        List<JudgeCall> calls = new ArrayList<>();
        try (Result result = project.open("out")) {
            Grading.open(result, id).forEachJudgeCall(calls::add);
        }
        assertThat(calls).allMatch(made -> made.call().admission().role() == Role.JUDGE);
        JsonNode usage = project.study("report", "out", "--grading", id).json().path("usage");
        assertThat(usage.valueStream()
                        .filter(row -> row.path("role").asString().equals("judge"))
                        .mapToInt(row -> row.path("calls").asInt())
                        .sum())
                .as("the judges' calls in the report")
                .isEqualTo(calls.size());
        return calls.size();
    }

    /** The provider {@code lab} and an arm {@code a} on it. */
    String arm(String wire, String more) {
        return server.provider(wire, more) + ModelCase.ARM;
    }

    static String gradingOf(Project.Ran ran) {
        return ran.json().required("grading").asString();
    }

    String grading() {
        return gradingOf(project.study("grade", "out").exits(0));
    }

    String judged(String grading) {
        return gradingOf(project.study("judge", "out", "--grading", grading).exits(0));
    }

    String judgedUnder(String rubric) {
        project.write("more.yaml", rubric);
        return judged(
                gradingOf(project.study("grade", "out", "--rubric", "more.yaml").exits(0)));
    }

    List<Integer> counts(String grading) {
        return project.study("report", "out", "--grading", grading).counts("a");
    }
}
