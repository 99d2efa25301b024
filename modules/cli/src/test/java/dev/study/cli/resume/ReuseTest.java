package dev.study.cli.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.Project.Ran;
import dev.study.core.TrialId;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Slow
class ReuseTest {
    private final Project project;
    private volatile ModelServer.Script script = ModelServer::quiz;
    private final ModelServer server = new ModelServer(request -> script.answer(request));

    ReuseTest(@TempDir Path folder) {
        project = new Project(folder);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    /** Runs a study as "old". From then on the server answers well. */
    private Ran old(int size, String study) {
        project.quiz(size, study);
        Ran ran = project.run("--out", "old");
        assertThat(project.folder.resolve("old/seal.json")).as(ran.err()).exists();
        server.requests.clear();
        script = ModelServer::quiz;
        return ran;
    }

    private Ran reuse(int size, String study) {
        project.quiz(size, study);
        return project.run("--reuse", "old", "--out", "new");
    }

    private List<String> asked() {
        return server.requests.stream()
                .map(request -> request.model() + " " + request.prompt())
                .sorted()
                .toList();
    }

    private static int reused(Ran report) {
        return report.json()
                .at("/provenance/reused")
                .valueStream()
                .mapToInt(source -> source.path("trials").asInt())
                .sum();
    }

    @Test
    void aStudyThatRecordsRefusesTrialsThatWereNotRecorded() {
        String rest = server.provider("openai", "") + "arms: {a: {model: lab/a}}\n";
        old(2, rest + "record: false");

        assertThat(reuse(2, rest).err()).contains("was run with record: false");
        assertThat(project.folder.resolve("new")).doesNotExist();
        assertThat(reused(reuse(2, rest + "record: false").exits(0))).isEqualTo(2);
    }

    @Test
    void aThirdArmCostsOnlyItsOwnTrialsAndTheReportSaysWhatWasReused() {
        String rest = server.provider("openai", "")
                + "prices: {lab/a: {input: 1000, output: 1000}, lab/c: {input: 1000, output: 1000}}\n";
        old(2, rest + "arms: {a: {model: lab/a}, b: {model: lab/b}}");

        Ran report = reuse(2, rest + "arms: {c: {model: lab/c}, a: {model: lab/a}, renamed: {model: lab/b}}")
                .exits(0);

        assertThat(asked()).containsExactly("c Q0", "c Q1");
        assertThat(report.counts("renamed")).containsExactly(2, 0, 0);
        assertThat(report.json().get("usage").findValuesAsString("usd")).containsExactly("0.12", "0", "0");
        try (Result old = project.open("old")) {
            assertThat(project.study("report", "new", "--format", "text").out().replaceAll("\\s+", " "))
                    .contains("4 trials reused from result " + old.id() + ", created "
                            + old.manifest().created());
        }
    }

    @Test
    void moreRowsInAnotherOrderAndMoreRepetitionsCostOnlyWhatIsNew() {
        old(2, server.arm());
        project.quiz(0, server.arm() + "repetitions: 2");
        project.write("quiz.csv", "q,a,note\nQ2,A2,x\nQ1,A1,y\nQ0,A0,z\n");

        assertThat(reused(project.run("--reuse", "old").exits(0))).isEqualTo(2);
        assertThat(asked()).containsExactly("a Q0", "a Q1", "a Q2", "a Q2");
    }

    @Test
    void oneTrialNeverStandsInForTwo() {
        old(1, server.arm());
        project.quiz(0, server.provider("openai", "") + "arms: {twin: {model: lab/a}, a: {model: lab/a}}");
        project.write("quiz.csv", "q,a\nQ0,A0\nQ0,A0\n");

        Ran report = project.run("--reuse", "old").exits(0);

        assertThat(asked()).hasSize(3);
        assertThat(report.json().get("usage").findValuesAsString("reused")).containsExactly("0", "1");
    }

    @Test
    void aProvidersFailureRunsAgainByTheSuggestedCommandAndAnArmsOwnNever() {
        script = request -> switch (request.prompt()) {
            case "Q0" -> Answer.error(409, "a bad hour");
            case "Q1" -> Answer.ok(ModelServer.quiz(request).body().replace("\"stop\"", "\"length\""));
            case "Q2" -> ModelServer.say(request, "wrong");
            default -> ModelServer.quiz(request);
        };
        old(4, server.arm()).exits(1);
        String suggested = project.study("report", "old", "--format", "text")
                .out()
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("study run "))
                .findFirst()
                .orElseThrow();

        Ran report = project.study((suggested.substring("study ".length()) + " --format json").split(" "))
                .exits(0);

        assertThat(asked()).containsExactly("a Q0");
        assertThat(report.counts("a")).containsExactly(2, 1, 1);
        assertThat(report.faults()).isEqualTo(Map.of("capacity", 1));
    }

    @Test
    void aConversationThatAProviderCutShortGoesOnFromItsStoredReplies() {
        String study = server.arm() + "goals: [{id: x, input: \"{{q}}\"}, {id: y, input: Q7}, {id: z, input: Q8}]\n";
        script = request -> request.prompt().equals("Q8") ? Answer.error(400, "a bad hour") : ModelServer.quiz(request);
        old(2, study).exits(1);

        Ran report = reuse(2, study + "bounds: {series: {calls: 2}}").exits(0);

        assertThat(asked()).containsExactly("a Q8", "a Q8");
        assertThat(List.of(report.spent("calls"), report.spent("reused"))).containsExactly(6L, 4L);
        project.quiz(2, study);
        assertThat(project.run("--replay", "new").exits(0).spent("replayed")).isEqualTo(6);
    }

    @Test
    void whatASeriesLimitStoppedOrLeftOutRunsAndReusedTrialsCostNoBudget() {
        String study = server.arm() + "concurrency: 1\nbounds: {series: {calls: 2}}";
        old(4, study).exits(1);

        assertThat(reuse(4, study).exits(0).counts("a")).containsExactly(4, 0, 0);
        assertThat(asked()).containsExactly("a Q2", "a Q3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bounds: {series: {calls: 7}}                        | 0
            concurrency: 3                                      | 0
            name: other                                         | 0
            criteria: [{id: other, assertion: {contains: A}}]   | 0
            bounds: {goal: {calls: 7}}                          | 2
            bounds: {trial: {duration: 5m}}                     | 2
            room: {output: 99}                                  | 2
            input: "{{q}}?"                                     | 2
            """)
    void onlyAChangeThatATrialCouldNoticeRunsItAgain(String change, int requests) {
        old(2, server.arm());

        reuse(2, server.arm() + change).exits(0);

        assertThat(asked()).hasSize(requests);
    }

    @Test
    void aTrialThatTheRecordingAllowanceStoppedRunsAgainOnceThatIsRaised() {
        old(1, server.arm() + "record: {bytes: 10}");
        assertThat(reused(project.run("--reuse", "old"))).isEqualTo(1);

        assertThat(reuse(1, server.arm()).counts("a")).containsExactly(1, 0, 0);
    }

    @Test
    void aStudyThatRecordsNothingCopiesNoExchange() {
        old(1, server.arm());

        assertThat(reused(reuse(1, server.arm() + "record: false").exits(0))).isEqualTo(1);
        assertThat(project.stored("new")).doesNotContain("\"type\":\"exchange\"", "\\\"messages");
    }

    @Test
    void aChangedProgramRunsAgain() {
        String study = "arms: {a: {command: [sh, agent.sh]}}";
        project.write("agent.sh", "echo wrong");
        old(2, study);
        project.write("agent.sh", "tr Q A");

        assertThat(reuse(2, study).counts("a")).containsExactly(2, 0, 0);
    }

    @Test
    void aProgramIsToldItsArmSoAnotherArmsTrialsDoNotStandInForIt() {
        project.write("agent.sh", "if [ \"$STUDY_ARM\" = good ]; then tr Q A; else echo wrong; fi");
        old(2, "arms: {base: {command: [sh, agent.sh]}, bad: {command: [sh, agent.sh]}}");

        Ran report = reuse(2, "arms: {base: {command: [sh, agent.sh]}, good: {command: [sh, agent.sh]}}");

        assertThat(report.counts("good")).containsExactly(2, 0, 0);
        assertThat(reused(report)).isEqualTo(2);
    }

    @Test
    void keptFilesAndEvidenceComeAlongSoTheOldResultCanGo() throws IOException {
        project.write("agent.sh", "tr Q A > out.txt; echo a-note >&2; echo done");
        String study = "arms: {a: {command: [sh, agent.sh], keep: [out.txt]}}";
        old(1, study);
        assertThat(reused(reuse(1, study))).isEqualTo(1);
        DurableFiles.delete(project.folder.resolve("old"));

        try (Result result = project.open("new")) {
            TrialRecord trial = result.trial(TrialId.parse("r1-s1-a1"));
            assertThat(result.blob(trial.attempt().files().get(0).blob())).hasContent("A0");
            assertThat(trial.evidence().toString()).contains("a-note");
        }
    }

    @Test
    void aReusedTrialKeepsItsFirstOriginAndCanBeReplayed() {
        String first = old(1, server.arm()).json().path("result").asString();
        String second = reuse(2, server.arm()).json().path("result").asString();
        server.requests.clear();

        assertThat(project.run("--reuse", "new").json().at("/provenance/reused").findValuesAsString("result"))
                .containsExactlyInAnyOrder(first, second);
        assertThat(project.run("--replay", "new").exits(0).counts("a")).containsExactly(2, 0, 0);
        assertThat(asked()).isEmpty();
    }

    @Test
    void theWholeStudyReusesItsSample() {
        project.quiz(9, server.arm());
        project.run("--limit", "3", "--out", "old").exits(0);

        assertThat(reused(project.run("--reuse", "old").exits(0))).isEqualTo(3);
        assertThat(asked()).hasSize(9).doesNotHaveDuplicates();
    }

    @Test
    void anInterruptedResultIsRefusedWithTheWayOut() throws IOException {
        old(2, server.arm());
        Crash.after(project, "old", "cut", 1, "attempt");

        assertThat(project.run("--reuse", "cut").exits(1).err()).contains("study resume --close");
        assertThat(asked()).isEmpty();
    }
}
