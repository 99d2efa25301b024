package dev.study.cli.adapters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Judgment;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class WorkerTest {
    private static final String ADAPTER = """
            import json, os, time, urllib.request
            from study_worker import Adapter, Grade, serve
            class Desk(Adapter):
                def execute(self, goal, trial):
                    trial.evidence("asked", goal.input)
                    if "OPENAI_BASE_URL" in os.environ and trial.settings == "ask":
                        body = {"model": "m", "messages": [{"role": "user", "content": goal.input}]}
                        headers = {"Content-Type": "application/json", "Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
                        call = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json.dumps(body).encode(), headers)
                        answer = json.load(urllib.request.urlopen(call))["choices"][0]["message"]["content"]
                        with open("answer.txt", "w") as file: file.write(open("seed.txt").read() + os.environ["MARK"] + answer)
                        return answer
                    return trial.settings
                def grade(self, request):
                    grade = Grade(True, f"saw {request.assertion}", request.evidence)
                    match request.assertion:
                        case "hang": time.sleep(600)
                        case "die": os._exit(7)
                        case "raise": raise KeyError("oops")
                        case "invent": grade.citations = ["r1-s1-a1/evidence#9"]
                        case "waffle": grade.verdict = "maybe"
                        case "word": return Grade("unsuccessful", "a word")
                        case "score": return Grade(None, "close", score=0.75)
                        case "file": grade.reason = open(request.files["answer.txt"]).read()
                    return grade
            serve(Desk)
            """;

    private static final String WORKER = "worker: " + Json.string(Workers.python("adapter.py"));

    private Project project;

    @BeforeEach
    void writeAdapter(@TempDir Path folder) {
        project = new Project(folder);
        project.write("adapter.py", ADAPTER);
    }

    private String fingerprint(String... flags) {
        return project.study(Stream.concat(Stream.of("check", "study.yaml"), Stream.of(flags))
                        .toArray(String[]::new))
                .exits(0)
                .json()
                .path("fingerprint")
                .asString();
    }

    @Test
    void settingsComeFromTheStudyTheProfileAndTheArmAndArePartOfTheFingerprint() {
        project.quiz(1, """
                settings: {a: "{{q}}", b: 1, c: [null]}
                profiles: {far: {settings: {b: 2}}}
                arms: {shared: {%s}, own: {%<s, settings: {c: mine}}}""".formatted(WORKER));

        project.run("--profile", "far", "--out", "out").exits(0);

        try (Result result = project.open("out")) {
            assertThat(Workers.output(Workers.trial(result, 1, 1))).isEqualTo("{\"a\":\"{{q}}\",\"b\":2,\"c\":[null]}");
            assertThat(Workers.output(Workers.trial(result, 1, 2)))
                    .isEqualTo("{\"a\":\"{{q}}\",\"b\":2,\"c\":\"mine\"}");
        }
        assertThat(fingerprint()).isNotEqualTo(fingerprint("--profile", "far"));
    }

    @Test
    void checkStartsAWorkerOnlyIfItsArmSaysThatItValidates() {
        project.write("adapter.py", "raise SystemExit('started')");
        project.quiz(1, "arms: {a: {" + WORKER + "}}");
        project.study("check", "study.yaml").exits(0);

        project.quiz(1, "arms: {a: {" + WORKER + ", validate: true}}");
        assertThat(project.study("check", "study.yaml").exits(64).err())
                .contains("study.yaml:4:", "exited with status 1: started");
    }

    @Test
    void aWorkerGetsTheGatewayAWorkspaceAndVariablesAndItsKeptFilesReachGrade() {
        try (var server = new ModelServer(ModelServer::quiz)) {
            project.write("start/seed.txt", "seed");
            project.quiz(1, """
                    providers: {lab: {wire: openai, url: "%s"}}
                    arms: {a: {%s, provider: lab, settings: ask, workspace: start, env: {MARK: "-{{q}}-"}, keep: changes}}
                    criteria: [{id: c, assertion: {adapter: file}}]""".formatted(server.url(), WORKER));

            assertThat(project.run("--out", "out").exits(0).spent("calls")).isEqualTo(1);
            assertThat(Workers.judgments(project).get(0).reason()).isEqualTo("seed-Q0-A0");
        }
    }

    @Test
    void aGraderThatFailsGivesUnknownAndTheNextCriterionIsStillJudged() {
        project.quiz(1, """
                arms: {a: {%s}}
                criteria:
                  - {id: hang, assertion: {adapter: hang, timeout: 300ms}}
                  - {id: die, assertion: {adapter: die}}
                  - {id: raise, assertion: {adapter: raise}}
                  - {id: invent, assertion: {adapter: invent}}
                  - {id: waffle, assertion: {adapter: waffle}}
                  - {id: score, threshold: 0.8, assertion: {adapter: score}}
                  - {id: sound, assertion: {adapter: "{{a}}"}}""".formatted(WORKER));
        project.study("execute", "study.yaml", "--out", "out").exits(0);

        List<Judgment> judgments = Workers.judgments(project);

        assertThat(judgments)
                .map(judgment -> judgment.verdict() + ": " + judgment.reason())
                .satisfiesExactly(
                        said -> assertThat(said).contains("unknown: ", "within 300 ms"),
                        said -> assertThat(said).contains("unknown: ", "exited with status 7"),
                        said -> assertThat(said).contains("unknown: ", "KeyError"),
                        said -> assertThat(said).contains("unknown: ", "evidence#9\", which is no row"),
                        said -> assertThat(said).contains("unknown: ", "maybe"),
                        said -> assertThat(said).startsWith("unsuccessful: score 0.75"),
                        said -> assertThat(said).isEqualTo("achieved: saw A0"));
        assertThat(judgments.get(6).references()).containsExactly("r1-s1-a1/evidence#1");
        assertThat(Workers.running(project)).isEmpty();
    }

    @Test
    void theAdaptersCodeIsPartOfAGradingsIdAndOnlyItsAssertionsNeedIt() throws IOException {
        project.write("lib/helper.py", "");
        project.quiz(1, """
                roots: [lib]
                arms: {other: {recorded: "{{a}}"}, a: {%s}}
                criteria: [{id: c, assertion: {adapter: any}}]""".formatted(WORKER));
        assertThat(project.run("--out", "out").exits(0).counts("other")).containsExactly(1, 0, 0);
        String first = Workers.gradingId(project);
        assertThat(Workers.gradingId(project)).isEqualTo(first);

        project.write("adapter.py", ADAPTER + "# edited");
        String second = Workers.gradingId(project);
        project.write("lib/helper.py", "# edited");
        assertThat(List.of(first, second, Workers.gradingId(project))).doesNotHaveDuplicates();

        Files.delete(project.folder.resolve("lib/helper.py"));
        Files.delete(project.folder.resolve("lib"));
        assertThat(project.study("grade", "out").exits(64).err()).contains("\"lib\"");
        project.write("plain.yaml", "criteria: [{id: c, assertion: {equals: A0}}]");
        assertThat(Workers.judgments(project, "--rubric", "plain.yaml")).hasSize(2);
    }

    @Test
    void anAdapterAssertionNeedsAnAdapter() {
        project.quiz(1, "arms: {a: {command: [cat]}}\ncriteria: [{id: c, assertion: {adapter: any}}]");

        assertThat(project.study("check", "study.yaml").exits(64).err()).contains("no arm has an adapter");
    }

    @Test
    void aKeyThatIsWrittenToAKeptFileIsMasked() {
        project.environment.put("SEARCH_KEY", "made-up-credential");
        project.quiz(1, "arms: {a: {command: [sh, -c, 'env > log'], passEnv: [SEARCH_KEY], keep: changes}}");

        project.run("--out", "out").exits(0);

        assertThat(project.stored("out")).contains("SEARCH_KEY=[redacted]").doesNotContain("made-up-credential");
    }

    @Test
    void aWordInPlaceOfTrueOrFalseIsNoPass() {
        project.quiz(1, "arms: {a: {%s}}\ncriteria: [{id: c, assertion: {adapter: word}}]".formatted(WORKER));

        assertThat(project.run().exits(0).counts("a")).containsExactly(0, 0, 1);
    }
}
