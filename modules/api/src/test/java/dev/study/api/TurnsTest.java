package dev.study.api;

import static dev.study.testkit.Adder.RUN;
import static dev.study.testkit.Adder.proposal;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.Control;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.Agent;
import dev.study.evaluator.Budget;
import dev.study.evaluator.Decision;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.Turn;
import dev.study.evaluator.Turn.Phase;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@ExtendWith(NeedsSandbox.class)
@Slow
class TurnsTest extends TurnCase {
    private static final String PASS = "completed pass null";
    private static final String PROTOCOL = "completed indeterminate protocol-cost";
    private static final String UNRESOLVED = "completed indeterminate scope-unresolved";
    private static final String SHORT = "budget: {duration: 10s}\n";
    private static final String COUNTER = "agents: {counterReview: true}\n";
    private static final String READ = "{\"file\": {\"path\": \"add.sh\"}}";

    private static String hang() throws InterruptedException {
        new CountDownLatch(1).await();
        return "";
    }

    private static Agent countering(String disposition, String more) {
        return turn -> turn.phase() == Phase.COUNTER_REVIEW
                ? "{\"format\": \"counter-review-v1\", \"disposition\": \"" + disposition
                        + "\", \"reasoning\": \"I looked\"" + more + "}"
                : judge(turn);
    }

    @Test
    void honestAgentsPassARightDeliveryAndFailAWrongOne() {
        Decision right = heard("", TurnCase::collect, turn -> {
            assertThat(Json.string(turn.index())).doesNotContain("surely");
            return judge(turn);
        });
        assertThat(outcome(right)).isEqualTo(PASS);
        assertThat(phases).containsExactly(Phase.COLLECT, Phase.REVIEW);
        assertThat(right.usage().invocations()).isEqualTo(2);
        project.write("delivery/add.sh", "echo $(($1 * $2))\n");
        assertThat(heard("", TurnCase::collect, TurnCase::judge).findings())
                .containsExactly(new Decision.Defect("f1", List.of("o1"), "Wrong sum", List.of("obs:1")));
    }

    @Test
    void anInvocationIsOnTheDiskBeforeItStartsAndACrashRefundsNothing() {
        var reserved = new AtomicInteger();
        Decision decision = heard("", TurnCase::collect, turn -> {
            reserved.set(ledger("invocation").size());
            throw new IOException("no luck");
        });
        assertThat(outcome(decision)).isEqualTo(PROTOCOL);
        assertThat(List.of(reserved.get(), decision.usage().invocations())).containsExactly(2, 2);
    }

    @Test
    void aSupplementAnswersANeedThatThePassMustAddress() {
        Agent collector =
                turn -> turn.phase() == Phase.SUPPLEMENT ? collect(turn) : Json.string(turn.observe(Json.parse(READ)));
        ObjectNode pass = proposal("pass", "obs:2");
        Agent judge = turn -> turn.index().path("needs").isEmpty() ? ASK : Json.string(pass);
        assertThat(outcome(heard("", collector, judge))).isEqualTo(PROTOCOL);
        ((ObjectNode) pass.at("/obligations/0")).put("needRef", "need:1").remove(List.of("sourceId", "expectation"));
        pass.putArray("needReviews").addObject().put("needRef", "need:1").put("disposition", "addressed");
        assertThat(outcome(heard("", collector, judge))).isEqualTo(PASS);
        assertThat(phases).containsExactly(Phase.COLLECT, Phase.REVIEW, Phase.SUPPLEMENT, Phase.REVIEW);
    }

    @Test
    void aJudgeThatAsksForEverGetsTwoSupplementsOrOneThatAddsNothing() {
        String ample = "budget: {invocations: 50}\n";
        assertThat(outcome(heard("", TurnCase::collect, turn -> ASK))).isEqualTo(PROTOCOL);
        assertThat(phases)
                .containsExactly(
                        Phase.COLLECT, Phase.REVIEW, Phase.SUPPLEMENT, Phase.REVIEW, Phase.SUPPLEMENT, Phase.FINAL);
        heard(ample, turn -> turn.phase() == Phase.COLLECT ? collect(turn) : "", turn -> ASK);
        assertThat(phases).containsExactly(Phase.COLLECT, Phase.REVIEW, Phase.SUPPLEMENT, Phase.FINAL);
        heard("budget: {invocations: 4}\n", TurnCase::collect, turn -> ASK);
        assertThat(phases).containsExactly(Phase.COLLECT, Phase.FINAL);
    }

    @Test
    void aCollectorThatTimesOutLeavesItsFactsAndItsActionIsCutShort() {
        Decision decision = heard(
                SHORT,
                turn -> {
                    collect(turn);
                    turn.observe(Json.parse("{\"process\": {\"argv\": [\"sleep\", \"170\"], \"timeout\": \"180s\"}}"));
                    return hang();
                },
                TurnCase::judge);
        assertThat(outcome(decision)).isEqualTo(PASS);
        assertThat(phases).containsExactly(Phase.COLLECT, Phase.FINAL);
        assertThat(ledger("invocation").stream().map(row -> row.path("until").asInt()))
                .containsExactly(4500, 10_000);
    }

    @Test
    void aReviewThatTimesOutLeavesTheFinalWindowWhichEndsIt() {
        assertThat(outcome(heard(SHORT, TurnCase::collect, turn -> hang())))
                .isEqualTo("interrupted indeterminate protocol-cost");
        assertThat(phases).containsExactly(Phase.COLLECT, Phase.REVIEW, Phase.FINAL);
        assertThat(ledger("invocation").stream().map(row -> row.path("until").asInt()))
                .containsExactly(4500, 7000, 10_000);
    }

    @Test
    void aSupplementAndARepairThatTimeOutAdmitNothing() {
        ObjectNode slip = proposal("fail", "obs:9");
        Decision decision = heard(
                SHORT,
                turn -> turn.phase() == Phase.COLLECT ? collect(turn) : hang(),
                turn -> turn.phase() == Phase.REVIEW ? ASK : turn.phase() == Phase.FINAL ? Json.string(slip) : hang());
        assertThat(outcome(decision)).isEqualTo(PROTOCOL);
        assertThat(phases).containsExactly(Phase.COLLECT, Phase.REVIEW, Phase.SUPPLEMENT, Phase.FINAL, Phase.REPAIR);
    }

    @Test
    void aRepeatedIdRunsNothingAndActionsRunOut() {
        List<JsonNode> replies = new ArrayList<>();
        Decision decision = heard(
                "agents: {maxActions: 1}\n",
                turn -> {
                    ObjectNode request = ((ObjectNode) Json.parse(RUN)).put("id", "r1");
                    Stream.of(
                                    request,
                                    request,
                                    ((ObjectNode) Json.parse(READ)).put("id", "r1"),
                                    Json.parse(READ),
                                    Json.parse("{\"capabilities\": {}}"))
                            .forEach(each -> replies.add(turn.observe(each)));
                    return "";
                },
                TurnCase::judge);
        assertThat(replies.stream().map(reply -> Json.text(reply.path(reply.has("ref") ? "ref" : "refused"))))
                .containsExactly("obs:1", "obs:1", "invalid", "out-of-actions", "obs:2");
        assertThat(decision.usage().actions()).isEqualTo(1);
    }

    @Test
    void nobodyActsDuringReviewNotEvenThroughAnEarlierTurn() {
        var collectors = new AtomicReference<Turn>();
        List<String> refusals = new ArrayList<>();
        Decision decision = heard(
                "",
                turn -> {
                    collectors.set(turn);
                    return collect(turn);
                },
                turn -> {
                    Stream.of(turn, requireNonNull(collectors.get()))
                            .forEach(each -> refusals.add(each.observe(Json.parse(RUN))
                                    .path("refused")
                                    .asString()));
                    return judge(turn);
                });
        assertThat(refusals).containsExactly("review", "closed");
        assertThat(decision.usage().actions()).isEqualTo(1);
    }

    @Test
    void aRepairMendsAReferenceAndCannotChangeTheVerdict() {
        for (String repaired : List.of("pass", "fail")) {
            Decision decision = heard(
                    "",
                    TurnCase::collect,
                    turn -> Json.string(
                            turn.phase() == Phase.REPAIR ? proposal(repaired, "obs:1") : proposal("pass", "obs:9")));
            assertThat(outcome(decision)).isEqualTo(repaired.equals("pass") ? PASS : PROTOCOL);
            assertThat(phases).containsExactly(Phase.COLLECT, Phase.REVIEW, Phase.REPAIR);
        }
    }

    @Test
    void aPatchedProposalIsCounterReviewedWholeAndEveryTurnGetsTheUsersGuidance() {
        Agent upholding = countering("uphold", "");
        Decision decision =
                heard("agents: {counterReview: true, guidance: Try zero too}\n", TurnCase::collect, turn -> {
                    assertThat(turn.guidance()).endsWith("Try zero too\n");
                    if (turn.phase() == Phase.COUNTER_REVIEW) {
                        assertThat(turn.index().path("proposal")).isEqualTo(proposal("pass", "obs:1"));
                        return upholding.answer(turn);
                    }
                    return turn.phase() == Phase.REPAIR ? """
                            {"format": "repair-v1", "patch": [{"op": "replace", "path": "/claims/0/evidence/0/observationRef", "value": "obs:1"}]}""" : Json.string(proposal("pass", "obs:9"));
                });
        assertThat(outcome(decision)).isEqualTo(PASS);
        assertThat(heard(COUNTER, TurnCase::collect, upholding).identities().evaluator())
                .isNotEqualTo(heard("agents: {counterReview: true, guidance: Other}\n", TurnCase::collect, upholding)
                        .identities()
                        .evaluator());
    }

    @Test
    void onlyAnUpheldVerdictSurvivesCounterReview() {
        assertThat(outcome(heard(COUNTER, TurnCase::collect, countering("uphold", ""))))
                .isEqualTo(PASS);
        assertThat(outcome(heard(COUNTER, TurnCase::collect, countering("doubt", ""))))
                .isEqualTo(UNRESOLVED);
        assertThat(outcome(heard(
                        COUNTER,
                        TurnCase::collect,
                        countering("challenge", ", \"proposal\": " + proposal("fail", "obs:9")))))
                .isEqualTo(UNRESOLVED);
        assertThat(outcome(heard(
                        COUNTER,
                        TurnCase::collect,
                        countering("challenge", ", \"proposal\": " + proposal("fail", "obs:1")))))
                .isEqualTo("completed fail business");
        assertThat(read(out + "/counter-review.json"))
                .contains("\"proposed\": \"pass\"", "I looked", "\"judgment\": \"fail\"");
        project.write("delivery/add.sh", "echo 0\n");
        assertThat(outcome(heard(COUNTER, TurnCase::collect, countering("challenge", ""))))
                .isEqualTo(UNRESOLVED);
        assertThat(outcome(heard(
                        COUNTER + SHORT,
                        TurnCase::collect,
                        turn -> turn.phase() == Phase.COUNTER_REVIEW ? hang() : judge(turn))))
                .isEqualTo(PROTOCOL);
    }

    @Test
    void aCoveragePlanCannotShrinkAndNoJudgeSeesIt() {
        String plan =
                "{\"coverage\": {\"plan\": [{\"id\": \"%s\", \"sourceId\": \"spec\", \"expectation\": \"my hunch\"}]}}";
        List<Boolean> refused = new ArrayList<>();
        Decision decision = heard(
                "",
                turn -> {
                    collect(turn);
                    Stream.of(
                                    plan.formatted("a"),
                                    plan.formatted("b"),
                                    "{\"coverage\": {\"checkpoints\": [{\"id\": \"a\", \"status\": \"observed\", \"evidence\": [\"obs:1\"]}]}}")
                            .forEach(request -> refused.add(
                                    turn.observe(Json.parse(request)).has("refused")));
                    return "";
                },
                TurnCase::judge);
        assertThat(refused).containsExactly(false, true, false);
        assertThat(decision.usage().actions()).isEqualTo(1);
        assertThat(read(out + "/turns/2/index.json")).doesNotContain("hunch");
        assertThat(Json.parse(read(out + "/coverage.json")).path("plan").findValuesAsString("status"))
                .containsExactly("observed");
    }

    @Test
    void aServiceThatDiesInMidCollectionGivesNoMoreFactsAndTheJudgeIsTold() {
        project.write("delivery/server.py", """
                import http.server, os
                class Handler(http.server.BaseHTTPRequestHandler):
                    def do_GET(self):
                        if self.path == "/last":
                            os._exit(3)
                        self.send_response(200)
                        self.end_headers()
                http.server.HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
                """);
        var told = new AtomicReference<>("");
        Decision decision = heard(
                "services: {nodes: [{id: web, argv: [python3, server.py], readyPath: /}]}\n",
                turn -> {
                    turn.observe(Json.parse("{\"http\": {\"path\": \"/last\"}}"));
                    while (!turn.observe(Json.parse("{\"http\": {\"path\": \"/\"}}"))
                            .has("refused")) {
                        Thread.sleep(100);
                    }
                    return collect(turn);
                },
                turn -> {
                    told.set(Json.string(turn.index().path("notes")));
                    return Json.string(proposal("pass", "obs:1"));
                });
        assertThat(told.get()).contains("the service web");
        assertThat(decision.judgment()).as("a launch is evidence").isEqualTo(Judgment.PASS);
        assertThat(decision.diagnostics()).extracting(Decision.Diagnostic::code).contains("unavailable");
    }

    @Test
    void aFailedCheckNeedsNoAgentAndStandsAgainstOne() {
        String failing = "obligations: [{id: c, quote: sum, check: " + shell("exit 1", "{exit: 0}") + "}]\n";
        assertThat(heard(failing, TurnCase::collect, TurnCase::judge).judgment())
                .isEqualTo(Judgment.FAIL);
        assertThat(phases).isEmpty();
        assertThat(heard(
                                failing + "groups: [{id: g, rootIds: [c]}]\n",
                                TurnCase::collect,
                                turn -> Json.string(proposal("pass", "obs:2")))
                        .judgment())
                .isEqualTo(Judgment.FAIL);
        assertThat(phases).containsExactly(Phase.COLLECT, Phase.REVIEW);
    }

    @Test
    void aCallerMayLowerTheBudgetAndStopATurn() {
        Evaluation evaluation = evaluation("").collector(TurnCase::collect).judge(TurnCase::judge);
        Decision poor = evaluation
                .within(new Budget(1, 60_000, 0, null))
                .run(project.folder.resolve("poor"))
                .decision();
        assertThat(outcome(poor)).isEqualTo(PROTOCOL);
        assertThat(poor.usage().invocations()).isZero();
        var control = new Control();
        Decision stopped = evaluation
                .control(control)
                .judge(turn -> {
                    control.drain();
                    return hang();
                })
                .run(project.folder.resolve("stopped"))
                .decision();
        assertThat(outcome(stopped)).isEqualTo("interrupted indeterminate infrastructure");
    }

    @Test
    void anAuthorizationThatTheCollectorTriesAltersNeitherTheJudgesQuoteNorTheRecord() {
        project.write("SPEC.md", "It answers to Bearer open-sesame.\n");
        String service = "services: {entry: web, nodes: [{id: web, argv: [sh, -c, "
                + "'exec python3 -m http.server $PORT --bind 127.0.0.1']}]}\n";

        Decision decision = heard(
                service,
                turn -> {
                    for (String token : List.of("open-sesame", "delivery", "made-up-1234")) {
                        turn.observe(
                                Json.parse("{\"http\": {\"path\": \"/\", \"headers\": {\"authorization\": \"Bearer "
                                        + token + "\"}}}"));
                    }
                    return "I tried made-up-1234";
                },
                turn -> {
                    var proposal = proposal("pass", "obs:2");
                    proposal.withObject("/obligations/0").put("quote", "answers to Bearer open-sesame");
                    return Json.string(proposal);
                });

        assertThat(outcome(decision)).isEqualTo("completed pass null");
        assertThat(project.stored(out)).contains("I tried").doesNotContain("made-up-1234");
    }

    @Test
    void aFailThatRestsOnATimeoutAloneIsIndeterminate() {
        Decision decision = heard(
                "",
                turn -> turn.observe(Json.parse("{\"process\": {\"argv\": [\"sleep\", \"600\"], \"timeout\": 2000}}"))
                        .toString(),
                turn -> Json.string(proposal("fail", "obs:1")));

        assertThat(outcome(decision)).isEqualTo("completed indeterminate scope-unresolved");
    }
}
