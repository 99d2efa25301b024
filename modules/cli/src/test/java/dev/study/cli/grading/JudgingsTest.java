package dev.study.cli.grading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.cli.daemon.DaemonCase;
import dev.study.core.Control;
import dev.study.core.meter.Limits;
import dev.study.core.result.Result;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a judging spends, and how it is stored and drawn on again. */
@Slow
class JudgingsTest extends JudgeCase {
    @Test
    void judgesSpendOnlyWhatTheSeriesLeftUntilTheyGetABudgetOfTheirOwn() {
        // A call costs $0.04, and reserves $0.05.
        String prices = "prices: {lab/a: {input: 0, output: 1000}, lab/judge: {input: 0, output: 1000}}\n";
        String judges = "judges: [{model: lab/judge, room: {output: 50}}]\n";
        project.quiz(4, server.arm() + prices + "room: {output: 50}\nbounds: {series: {usd: 0.26}}\n" + ASKED + judges);

        Project.Ran ran = project.run("--out", "out").exits(1);
        assertThat(ran.err()).contains("CAPACITY the judges left 2 questions of 4");
        assertThat(ran.counts("a").get(2)).isEqualTo(2);
        project.study("judge", "out", "--grading", grading()).exits(1);
        assertThat(asked()).hasSize(2);

        String judged = judgedUnder(ASKED + judges + "judging: {bounds: {series: {usd: 1}}}");
        assertThat(counts(judged)).containsExactly(2, 2, 0);
        assertThat(asked()).hasSize(4);
        assertThat(judgeCalls(judged)).isEqualTo(4);
    }

    @Test
    void anInterruptedJudgingResumesWithoutAskingTwice() {
        project.quiz(5, server.arm() + ASKED + JUDGE + "judging: {concurrency: 1}");
        project.study("execute", "study.yaml", "--out", "out").exits(0);
        assertThat(project.study("grade", "out").json().at("/next/1").asString())
                .isEqualTo("judge");
        var control = new AtomicReference<Control>();
        judge = request -> {
            if (asked().size() == 2) {
                control.get().drain();
            }
            return fair(request);
        };

        assertThat(project.study(control::set, "judge", "out").exits(130).err()).contains("study judge");
        String judged = gradingOf(project.study("judge", "out").exits(0));

        assertThat(asked()).hasSize(5);
        assertThat(counts(judged)).containsExactly(3, 2, 0);
        assertThat(project.folder.resolve("out/judgings").toFile().list()).hasSize(1);
    }

    @Test
    void anOutageThatOutlastsThePatienceLeavesTheJudgingToResume() {
        judge = request -> asked().size() > 2 ? ModelServer.Answer.error(502, "down") : fair(request);
        project.quiz(5, arm("openai", ", patience: 200ms") + ASKED + JUDGE + "judging: {concurrency: 1}");

        assertThat(project.run("--out", "out").exits(1).err()).contains("patience", "carry on with study judge");
        assertThat(project.study("judge", "out").exits(1).err()).contains("patience");
        server.requests.clear();
        judge = JudgeCase::fair;

        assertThat(counts(gradingOf(project.study("judge", "out").exits(0)))).containsExactly(3, 2, 0);
        assertThat(asked()).hasSize(3);
        assertThat(project.folder.resolve("out/judgings").toFile().list()).hasSize(1);
    }

    @Test
    void judgingAgainAsksOnlyWhatTheProviderLost() {
        judge = request -> request.prompt().contains("\nA1\n") ? ModelServer.Answer.error(500, "down") : fair(request);
        project.quiz(3, arm("openai", ", resends: 0") + ASKED + JUDGE);
        String partly = gradingOf(project.run("--out", "out").exits(1));
        judge = JudgeCase::fair;

        String judged = judged(partly);

        assertThat(counts(judged)).containsExactly(2, 1, 0);
        assertThat(judgeCalls(judged)).isEqualTo(4).isEqualTo(asked().size());
    }

    @Test
    void aReplayOrAReuseCallsNoJudge() {
        project.quiz(5, server.arm() + ASKED + JUDGE);
        project.run("--out", "out").exits(0);
        project.study("execute", "study.yaml", "--out", "unjudged").exits(0);
        server.requests.clear();

        assertThat(project.run("--replay", "out").exits(0).counts("a")).containsExactly(3, 2, 0);
        assertThat(project.run("--reuse", "out").exits(0).counts("a")).containsExactly(3, 2, 0);
        Project.Ran none =
                project.run("--replay", "unjudged", "--out", "replayed").exits(1);

        assertThat(none.counts("a")).containsExactly(0, 0, 5);
        assertThat(none.err()).contains("no judging to replay", "study judge");
        assertThat(server.requests).isEmpty();
        project.study("judge", "replayed", "--offline", "false").exits(0);
        assertThat(asked()).hasSize(5);
    }

    @Test
    void anUnusableReplyStandsUntilTheJudgeChanges() {
        judge = request -> ModelServer.say(request, "{\"reason\": \"fine\", \"verdict\": \"yes\"}");
        project.quiz(1, server.arm() + ASKED + JUDGE);
        String grading = gradingOf(project.run("--out", "out").exits(0));
        assertThat(judgments(grading).get(0).reason()).contains("one of achieved, unsuccessful, unknown");
        judge = JudgeCase::fair;

        assertThat(project.run("--reuse", "out").counts("a")).containsExactly(0, 0, 1);
        project.quiz(1, server.arm() + ASKED + JUDGE.replace("}]", ", options: {seed: 1}}]"));
        assertThat(project.run("--reuse", "out").counts("a")).containsExactly(1, 0, 0);
    }

    @Test
    void theCommandOfferedAfterAReplaysMismatchWorksWithBaselineGates() {
        project.quiz(2, server.arm());
        project.run("--out", "recording").exits(0);
        project.quiz(3, server.arm() + "gates: [{arm: a, noRegressionFrom: baseline/a}]");
        String offered = project.run("--replay", "recording", "--baseline", "recording")
                .json()
                .at("/unknowns/0/command")
                .asString();
        server.requests.clear();

        assertThat(offered).contains("--offline false");
        project.study(offered.substring("study ".length()).split(" ")).exits(0);
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void raisingALimitThatRefusedTheJudgeHasItAsked() {
        project.quiz(2, server.arm() + ASKED + JUDGE + "judging: {bounds: {trial: {tokens: 100}}}");
        assertThat(project.run("--out", "out").counts("a")).containsExactly(0, 0, 2);
        String judged = judgedUnder(ASKED + JUDGE);

        assertThat(counts(judged)).containsExactly(1, 1, 0);
    }

    @Test
    void verifyRefusesAJudgingThatWasChangedOrRemoved() throws IOException {
        project.quiz(1, server.arm() + ASKED + JUDGE);
        project.run("--out", "out").exits(0);
        Path judging = project.folder.resolve("out/judgings/000001");
        Path journal = judging.resolve("journal/000001.jsonl");

        Files.writeString(journal, Files.readString(journal).replace("seen", "sure"));
        assertThat(project.study("verify", "out").exits(1).err()).contains("CUSTODY", "journal/000001.jsonl");

        Files.move(judging, project.folder.resolve("elsewhere"));
        assertThat(project.study("verify", "out").exits(1).err()).contains("CUSTODY", "judgings no longer holds");
    }

    @Test
    void checkSaysWhatTheJudgesCanSpend() {
        String study = server.provider("openai", ", resends: 1") + ASKED + """
                arms: {a: {model: lab/a}, b: {model: lab/a}}
                prices: {lab/a: {input: 1, output: 1}, lab/judge: {input: 10, output: 100}}
                judges: [{model: lab/judge, room: {context: 1000, output: 100}}]
                """;
        project.quiz(3, study);
        JsonNode worst = project.study("check", "study.yaml").exits(0).json().path("worstCaseOfJudges");

        assertThat(worst.path("calls").asInt()).isEqualTo(12);
        assertThat(worst.path("tokens").asInt()).isEqualTo(12 * 1100);
        assertThat(worst.path("usd").asDouble()).isEqualTo(0.24);

        project.quiz(3, study + "bounds: {series: {usd: 0.1}}");
        assertThat(project.study("check", "study.yaml")
                        .json()
                        .at("/worstCaseOfJudges/usd")
                        .asDouble())
                .isEqualTo(0.1);
    }

    @Test
    void aSpoiledJudgingIsAskedAgainUnderWhatItLeftOfTheBudget() {
        var digest = new AtomicReference<>(DaemonCase.PIN);
        var moving = new AtomicBoolean(true);
        try (var pinned = new ModelServer(request -> switch (request.path()) {
            case "/api/version" -> ModelServer.Answer.ok("{\"version\": \"0.24.0\"}");
            case "/api/tags" ->
                ModelServer.Answer.ok("{\"models\": [{\"name\": \"judge:latest\", \"digest\": \"" + digest + "\"}]}");
            case "/api/show" -> ModelServer.Answer.ok("{\"model_info\": {\"llama.context_length\": 32768}}");
            default -> {
                if (moving.getAndSet(false)) {
                    digest.set("b".repeat(64));
                    yield says(request, "unsuccessful");
                }
                yield says(request, "achieved");
            }
        })) {
            project.quiz(1, server.arm() + ASKED + """
                    judges: [{model: own/judge}]
                    judging:
                      bounds: {series: {duration: 1h, calls: 10, bytes: 1000000}}
                      providers: {own: {wire: ollama, url: "%s", pins: {judge: %s}}}
                    """.formatted(pinned.url(), DaemonCase.PIN));
            assertThat(project.run("--out", "out").exits(1).err()).contains("(model)");
            digest.set(DaemonCase.PIN);

            assertThat(counts(judged(grading()))).containsExactly(1, 0, 0);
        }
        Path judgings = project.folder.resolve("out/judgings");
        try (Result spoiled = Result.openAsItIs(judgings.resolve("000001"))) {
            Limits left = Result.manifest(judgings.resolve("000002")).bounds().series();
            long bytes = spoiled.trial(spoiled.trials().get(0))
                    .calls()
                    .get(0)
                    .charged()
                    .bytes();
            assertThat(left.calls()).isEqualTo(9);
            assertThat(1_000_000 - left.bytes()).isPositive().isEqualTo(bytes);
            assertThat(Duration.ofHours(1).toMillis() - left.duration())
                    .isPositive()
                    .isEqualTo(spoiled.elapsed());
        }
    }
}
