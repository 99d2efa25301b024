package dev.study.cli.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.Project.Ran;
import dev.study.core.Control;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Runs that stop early, on 200 rows whose columns are right always, half the time or never. */
@Slow
class UntilTest {
    private static final String RIGHT = "criteria: [{id: right, assertion: {equals: y}}]\n";
    private static final String MODELS = "arms: {a: {model: lab/a}, b: {model: lab/b}}\n";

    private Project project;
    private ModelServer server;
    private volatile Runnable onRequest = () -> {};

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new Project(folder);
        project.write(
                "rows.csv",
                IntStream.range(0, 200)
                        .mapToObj(i -> "Q%d,y,y,%s,n,g%d\n".formatted(i, i % 2 == 0 ? "y" : "n", i / 4))
                        .collect(Collectors.joining("", "q,good,twin,half,bad,group\n", "")));
        // Model b is always right, and a half the time.
        server = new ModelServer(request -> {
            onRequest.run();
            if (request.model().equals("indifferent")) {
                return ModelServer.say(request, "{\"reason\": \"seen\", \"verdict\": \"tie\"}");
            }
            if (request.model().equals("judge")) {
                String verdict = request.prompt().contains("\ny\n") ? "achieved" : "unsuccessful";
                return ModelServer.say(request, "{\"reason\": \"seen\", \"verdict\": \"" + verdict + "\"}");
            }
            return ModelServer.say(
                    request, request.model().equals("a") && request.prompt().matches(".*[13579]") ? "n" : "y");
        });
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private void study(String rest) {
        project.write(
                "study.yaml",
                (rest.contains("dataset:") ? "" : "dataset: rows.csv\n") + "input: \"{{q}}\"\n"
                        + (rest.contains("criteria:") ? "" : RIGHT) + server.provider("openai", "") + rest);
    }

    private static String arms(String... columns) {
        return Stream.of(columns)
                .map(column -> column + ": {recorded: \"{{" + column + "}}\"}")
                .collect(Collectors.joining(", ", "arms: {", "}\n"));
    }

    private static List<String> each(JsonNode list, String key) {
        return list.valueStream().map(row -> row.path(key).asString()).toList();
    }

    @Test
    void anArmStopsOnceItIsBeatenAndEveryReaderTakesItsOtherTrialsAsNotNeeded() {
        study(arms("bad", "half", "good") + "until: best\nby: group\nrepetitions: 2\n");
        JsonNode report = project.run("--out", "out").exits(0).json();

        assertThat(report.at("/until/best").asString()).isEqualTo("good");
        assertThat(each(report.path("ranking"), "arm")).containsExactly("good", "half", "bad");
        assertThat(each(report.path("scores"), "unknown")).containsOnly("0");
        assertThat(each(report.path("scores"), "scenarios")).containsExactly("20", "30", "30");
        assertThat(each(report.path("comparisons"), "scenarios")).containsExactly("20", "20", "30");
        assertThat(report.at("/comparisons/2/level").asDouble()).isEqualTo(0.01 / (6 * 3));
        assertThat(report.at("/until/ran").asInt()).isEqualTo(160);
        assertThat(report.at("/operations/trials/unexecuted").asInt()).isZero();
        assertThat(report.at("/repetitions/4/passAll").asDouble()).isOne();
        for (String format : List.of("text", "markdown", "html")) {
            assertThat(project.study("report", "out", "--format", format)
                            .exits(0)
                            .out())
                    .contains("after 160 of 1,200 trials", "good is the best", "99.944%")
                    .doesNotContain("95% interval");
        }
        assertThat(project.study("report", "out", "--format", "csv").out().lines())
                .hasSize(161);

        assertThat(project.study("report", "out", "--format", "html").out())
                .contains("not needed")
                .doesNotContain("not finished", "This file holds");
        project.study("verify", "out").exits(0);
        project.study("export", "out", "--out", "logs").exits(0);
    }

    @Test
    void aLaterRubricKeepsTheLooksLevelAndPassesNoGateOnAPart() {
        study(arms("bad", "good") + "until: decided\n");
        JsonNode first = project.run("--out", "out").exits(0).json();
        project.write(
                "later.yaml",
                "criteria: [{id: any, assertion: {regex: '.'}}]\n"
                        + "gates: [{arm: good, noRegressionFrom: bad}, {arm: good, atLeast: 0.95}]");
        String later = project.study("grade", "out", "--rubric", "later.yaml")
                .json()
                .path("grading")
                .asString();
        JsonNode report =
                project.study("report", "out", "--grading", later).exits(3).json();

        assertThat(report.at("/comparisons/0/level")).isEqualTo(first.at("/comparisons/0/level"));
        assertThat(report.at("/until/best").isNull()).isTrue();
        assertThat(each(report.path("gates"), "outcome")).containsOnly("undecided");
        assertThat(project.study("prefer", "out", "--judge", "lab/indifferent", "--question", "Which?")
                        .exits(0)
                        .out())
                .contains("20 pairs", "(99.83%)");
    }

    @Test
    void aMarginSettlesEqualArmsAndClustersStayWhole() {
        study(arms("good", "twin")
                + "until: {rule: decided, margin: 0.2}\ndataset: {file: rows.csv, cluster: group}\n");
        JsonNode report = project.run().exits(0).json();

        assertThat(report.at("/comparisons/0/verdict").asString()).isEqualTo("equivalent");
        assertThat(each(report.at("/until/looks"), "scenarios")).containsExactly("80", "120");
        assertThat(each(report.at("/metrics/clusters"), "scenarios"))
                .hasSize(30)
                .containsOnly("4");
    }

    @Test
    void smallClustersDoNotSpeakForALargeOneThatHasNotRun() {
        project.write(
                "rows.csv",
                IntStream.range(0, 200)
                        .mapToObj(i -> i < 80 ? "Q%d,y,g%d\n".formatted(i, i) : "Q%d,n,large\n".formatted(i))
                        .collect(Collectors.joining("", "q,a,group\n", "")));
        study(arms("a") + "dataset: {file: rows.csv, cluster: group}\nuntil: gates\ngates: [{arm: a, atLeast: 0.6}]");

        assertThat(project.study("run").exits(2).out()).contains("no look");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "gates   | {arm: good, atLeast: 0.6}                     | 0 | 20, 20",
                "gates   | {arm: bad, atLeast: 0.6}                      | 2 | 20, 20",
                "gates   | {arm: good, notWorseThan: bad, margin: 0.01}  | 0 | 20, 20",
                "gates   | {arm: bad, noRegressionFrom: good}            | 2 | 20, 20",
                "gates   | {arm: good, noRegressionFrom: bad}            | 0 | 200, 200",
                "best    | {arm: good, atLeast: 1}                       | 0 | 20, 200",
                "decided | {arm: good, atLeast: 0.8}                     | 0 | 20, 45"
            })
    void gatesKeepTheirArmsRunningAndSetTheExitCode(String rule, String gate, int exit, String scenarios) {
        study(arms("bad", "good") + "gates: [" + gate + "]\n");
        JsonNode report = project.run("--until", rule).exits(exit).json();
        assertThat(String.join(", ", each(report.path("scores"), "scenarios"))).isEqualTo(scenarios);
    }

    @Test
    void aResumeAReplayAndAReuseStopWhereTheRunWouldHave() {
        study(MODELS);
        JsonNode until =
                project.run("--until", "decided", "--out", "whole").json().path("until");
        int paid = server.requests.size();
        assertThat(paid).isEqualTo(until.path("ran").asInt()).isGreaterThan(40);

        var control = new AtomicReference<Control>();
        onRequest = () -> {
            if (server.requests.size() > paid + 42) {
                control.get().drain();
            }
        };
        project.study(control::set, "run", "--until", "decided", "--concurrency", "1", "--out", "cut")
                .exits(130);
        onRequest = () -> {};
        project.study("resume", "cut").exits(0);
        project.study("grade", "cut").exits(0);
        assertThat(project.study("report", "cut").json().path("until")).isEqualTo(until);

        for (String from : List.of("--replay", "--reuse")) {
            assertThat(project.run("--until", "decided", from, "whole")
                            .exits(0)
                            .json()
                            .path("until"))
                    .isEqualTo(until);
        }
        assertThat(server.requests).hasSize(2 * paid);

        Ran all = project.run("--reuse", "whole").exits(0);
        assertThat(server.requests).hasSize(paid + 400);
        assertThat(all.err()).contains("With --until decided", "after " + paid + " of 400 trials");
    }

    @Test
    void judgesAnswerBeforeEachLookAndArePaidOnce() {
        study(arms("half", "good") + "until: decided\njudges: [{model: lab/judge}]\n"
                + "criteria: [{id: right, assertion: {semantic: Is it yes}}]\n");
        Ran ran = project.run("--out", "out").exits(0);
        JsonNode until = ran.json().path("until");

        assertThat(until.path("looks").size()).isGreaterThan(1);
        assertThat(until.path("best").asString()).isEqualTo("good");
        assertThat(List.of(ran.spent("calls"), ran.spent("reused")))
                .containsExactly(until.path("ran").asLong(), 0L);
        for (String from : List.of("--replay", "--reuse")) {
            assertThat(project.run(from, "out").exits(0).json().path("until")).isEqualTo(until);
        }
        assertThat(server.requests).hasSize(until.path("ran").asInt());
        project.study("verify", "out").exits(0);
    }

    @ParameterizedTest
    @CsvSource({"'bounds: {series: {calls: 90}}', 90", "'judging: {bounds: {series: {calls: 45}}}', 445"})
    void looksSpendNoMoreThanTheLimits(String limit, int calls) {
        study("arms: {b: {model: lab/b}, c: {model: lab/c}}\nuntil: decided\njudges: [{model: lab/judge}]\n"
                + "criteria: [{id: right, assertion: {semantic: Is it yes}}]\n" + limit);
        project.run().exits(1);
        assertThat(server.requests).hasSize(calls);
    }

    @Test
    void aProgramGradesEachTrialOnceAndIsFingerprinted() throws IOException {
        String script = "cat > /dev/null; echo >> " + project.folder.resolve("graded")
                + "; echo '{\"verdict\": \"achieved\", \"reason\": \"seen\"}'";
        project.write("grade.sh", script);
        study(arms("good") + "until: gates\ngates: [{arm: good, atLeast: 0.7}]\n"
                + "criteria: [{id: right, assertion: {command: [sh, grade.sh]}}]\n");
        JsonNode until = project.run().exits(0).json().path("until");
        assertThat(until.path("looks").size()).isEqualTo(2);
        assertThat(Files.readAllLines(project.folder.resolve("graded"))).hasSize(30);

        JsonNode before = project.study("check").json().path("fingerprint");
        project.study(Control::drain, "run", "--out", "cut").exits(130);
        project.write("grade.sh", script + " ");
        assertThat(project.study("check").json().path("fingerprint")).isNotEqualTo(before);
        assertThat(project.study("resume", "cut").exits(64).err()).contains("a change in until");
        project.write("grade.sh", script);
        project.study("resume", "cut").exits(0);
    }

    @Test
    void aRegressionFromABaselineFailsEarlyAlsoAfterAResumeAndAStoppedBaselinePassesNothing() {
        study("arms: {a: {recorded: '{{good}}'}, b: {recorded: '{{bad}}'}}\n");
        project.run("--out", "whole");
        project.run("--out", "part", "--until", "decided");
        String gate = "until: gates\ngates: [{arm: a, noRegressionFrom: baseline/a}]\n";

        study("arms: {a: {recorded: '{{bad}}'}}\n" + gate);
        project.study(Control::drain, "run", "--baseline", "whole", "--out", "cut")
                .exits(130);
        project.study("resume", "cut").exits(0);
        project.study("grade", "cut").exits(0);
        assertThat(project.study("report", "cut", "--baseline", "whole")
                        .exits(2)
                        .json()
                        .at("/until/ran")
                        .asInt())
                .isEqualTo(20);

        study("arms: {a: {recorded: '{{twin}}'}}\n" + gate);
        project.run("--baseline", "whole").exits(0);
        project.run("--baseline", "part").exits(3);
    }

    @Test
    void aRunWithoutARuleNamesOnlyOneThatSavesHalf() {
        study("arms: {a: {recorded: n}, b: {recorded: n}, c: {recorded: y}}\n");
        assertThat(project.run().exits(0).err()).contains("With --until best", "after 60 of 600 trials");
        study(arms("bad", "good", "twin"));
        assertThat(project.run().exits(0).err()).doesNotContain("--until");
    }

    @Test
    void aFrozenStudyKeepsItsRule() {
        study(arms("bad", "good"));
        project.study("freeze", "--until", "best", "--to", "frozen").exits(0);
        assertThat(project.study("run", "--closure", "frozen").exits(0).out()).contains("after 40 of 400 trials");
    }

    @Test
    void aRuleThatCouldNeverStopIsRefusedOrSaysSo() {
        study(arms("good") + "until: best\n");
        assertThat(project.study("check").exits(64).err()).contains("only one arm");
        assertThat(project.study("check", "--until", "gates").exits(64).err()).contains("no gate");
        assertThat(project.study("check", "--until", "bets").exits(64).err()).contains("best");
        project.study("check", "--until", "none").exits(0);
        study(arms("good", "bad") + "until: {rule: best, margin: 2}\ncriteria: [{id: c, assertion: {semantic: Nice}}]");
        assertThat(project.study("check").exits(64).err()).contains("only people", "0.02");

        study(arms("good", "bad") + "until: best\n");
        assertThat(project.study("check", "--limit", "24").exits(0).err()).contains("no look");
        assertThat(project.study("run", "--limit", "24").exits(0).out()).contains("no look");
        assertThat(project.study("check", "--limit", "25").json().path("looks")).hasSize(1);
    }
}
