package dev.study.cli.viewer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Viewing;
import dev.study.cli.evaluator.EvaluationCase;
import dev.study.core.Control;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.testkit.ModelServer;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@Slow
class ViewerTest extends EvaluationCase {
    private static final String ARMS = "arms: {keen: {recorded: '{{a}}'}, idle: {recorded: A1}}\n";
    private static final String KIND =
            "arms: {a: {recorded: '{{q}}'}}\ncriteria: [{id: kind, assertion: {semantic: 'Is it kind?'}}]\n";

    private static JsonNode data(String page) {
        return Json.parse(page.split("id=\"data\">", 2)[1].split("</script>", 2)[0]);
    }

    @Test
    void runLeavesAPageOutsideTheSealThatSaysWhatItLeavesOut() {
        project.quiz(400, "arms: {keen: {recorded: '{{a}}'}, idle: {recorded: A399}}");

        assertThat(project.run("--out", "out").exits(0).err())
                .contains("Report: " + project.folder.resolve("out/local/report.html"))
                .containsPattern("study view .*out --open\\s*$");

        project.study("verify", "out").exits(0);
        String kept = read("out/local/report.html");
        assertThat(kept).contains("keen is better than idle", "This file holds 100 of 800 trials", "study view ");
        // The one scenario that both arms achieve comes last, and is still among those held.
        assertThat(data(kept).at("/grid/held/49/row/ordinal").asInt()).isEqualTo(400);
        String asked =
                project.study("report", "out", "--format", "html").exits(0).out();
        assertThat(asked).doesNotContain("This file holds");
        assertThat(data(asked).at("/grid/held")).hasSize(400);
    }

    @Test
    void manyRepetitionsAndLongOutputsDoNotSwellTheFile() {
        project.quiz(1, "repetitions: 400\narms: {a: {recorded: " + "x".repeat(20_000) + "}}");
        project.run("--out", "out").exits(0);

        assertThat(read("out/local/report.html"))
                .hasSizeLessThan(1_100_000)
                .contains("some repetitions of every scenario", "study show has all 20,000 characters");
    }

    @Test
    void anUnknownIsNoDisagreementAndAnUnmeteredArmIsNotDrawnAsFree() {
        try (var server = new ModelServer(ModelServer::quiz)) {
            project.quiz(2, server.provider("openai", "") + "arms: {a: {model: lab/a}, b: {command: ['false']}}");
            project.run("--out", "out").exits(0);
        }

        String page = read("out/local/report.html");
        assertThat(data(page).at("/grid/held/0/row/views//tags").propertyNames())
                .containsExactly("achieved", "unknown");
        assertThat(page)
                .contains("100% at 60 tokens", "Unknown for b.", "<h3>crash</h3>", "Total spend</span> <b>unknown</b>");
    }

    @Test
    void theStudysOwnRubricIsShownAndComparedThoughAnotherWasTriedSince() {
        project.quiz(8, ARMS);
        String own = project.run("--out", "one").exits(0).json().path("grading").asString();
        project.run("--out", "two").exits(0);
        project.write("tried.yaml", "criteria: [{id: right, assertion: {equals: never}}]");
        project.study("grade", "two", "--rubric", "tried.yaml").exits(0);
        String one = ResultCatalog.key(project.folder.resolve("one"));
        String two = ResultCatalog.key(project.folder.resolve("two"));
        try (var view = new Viewing(project, "one", "two")) {
            assertThat(view.get("result?id=" + two).body())
                    .contains(
                            "Graded by the study&#39;s own rubric",
                            "keen is better than idle",
                            "a later grading by another rubric")
                    .contains("9 achieved, 7 unsuccessful", "16 unsuccessful");
            assertThat(view.get("compare?a=" + one + "&b=" + two).body()).contains(own, "no verdict changed");
            assertThat(view.get("history?id=" + one).body()).contains("#1 · ", "#2 · ", "keen 100%", "idle 12.5%");
        }
    }

    @Test
    void aMeasureShowsItsValuesAndArmsDisagreeByIt() {
        project.quiz(2, ARMS + "criteria: [{id: near, scale: [0, 10], assertion: {f1: '{{a}}'}}]");
        project.run("--out", "out").exits(0);
        try (var view = new Viewing(project, "out")) {
            JsonNode rows = view.get("api/rows?tag=disagree&id=" + view.key()).json();

            assertThat(rows.path("total").asInt()).isEqualTo(1);
            assertThat(rows.at("/rows/0/views//cells").findValues("near"))
                    .extracting(JsonNode::asDouble)
                    .containsExactly(10.0, 0.0);
        }
    }

    @Test
    void anEarlyStopListsOnlyTheScenariosThatRanUnlessAsked() {
        project.quiz(200, ARMS + "until: decided");
        int ran = project.run("--out", "out").exits(0).json().at("/until/ran").asInt();
        try (var view = new Viewing(project, "out")) {
            String rows = "api/rows?id=" + view.key();

            assertThat(view.get("result?id=" + view.key()).body()).contains("<b>Until decided:</b> stopped early");
            assertThat(view.get(rows).json().path("total").asInt()).isEqualTo(ran / 2);
            assertThat(view.get(rows + "&tag=unneeded").json().path("total").asInt())
                    .isEqualTo(200 - ran / 2);
        }
        assertThat(read("out/local/report.html")).doesNotContain("its arm had stopped");
    }

    @Test
    void aRunThatIsBeingJudgedOrWasStoppedSaysSo() throws InterruptedException {
        var asked = new CountDownLatch(1);
        var reply = new CountDownLatch(1);
        try (var server = new ModelServer(request -> {
            asked.countDown();
            reply.await();
            return ModelServer.say(request, "{\"reason\": \"it is\", \"verdict\": \"achieved\"}");
        })) {
            project.quiz(1, server.provider("openai", "") + KIND + "judges: [{model: lab/judge}]");
            var run =
                    CompletableFuture.supplyAsync(() -> project.run("--out", "out"), work -> new Thread(work).start());
            var ended = run.whenComplete((ran, error) -> asked.countDown());
            asked.await();
            try (var view = new Viewing(project, "out")) {
                assertThat(view.get("result?id=" + view.key()).body()).contains("is being judged");
                assertThat(view.get("").body()).contains(">judging<");
                reply.countDown();
                ended.join().exits(0);
                assertThat(view.get("result?id=" + view.key()).body()).doesNotContain("<section class=\"state");
            }
            project.study("execute", "study.yaml", "--out", "unjudged").exits(0);
            project.study("grade", "unjudged").exits(0);
            project.study(Control::drain, "run", "study.yaml", "--out", "stopped");
        }
        for (var state :
                Map.of("unjudged", "study judge ", "stopped", "study resume ").entrySet()) {
            try (var view = new Viewing(project, state.getKey())) {
                assertThat(view.get("result?id=" + view.key()).body())
                        .contains("state stopped", state.getValue())
                        .doesNotContain("This page follows it");
            }
        }
    }

    @Test
    void openHandsTheAddressToTheBrowser() throws IOException, InterruptedException {
        Path told = project.folder.resolve("told");
        assertThat(new ProcessBuilder("mkfifo", told.toString()).start().waitFor())
                .isZero();
        project.write("browser", "#!/bin/sh\necho \"$1\" > '" + told + "'");
        assertThat(project.folder.resolve("browser").toFile().setExecutable(true))
                .isTrue();
        project.environment.put("BROWSER", project.folder.resolve("browser").toString());
        try (var view = new Viewing(project, "--open");
                var lines = Files.newBufferedReader(told)) {
            assertThat(lines.readLine()).isEqualTo(view.url.toString());
        }
    }

    @Test
    void onlyItsOwnPagesWithTheTokenAreAnswered() {
        try (var view = new Viewing(project)) {
            String get = "GET " + view.url.getPath();
            String post = "POST " + view.url.getPath() + "api/finish";

            assertThat(view.url.getHost()).isEqualTo("127.0.0.1");
            assertThat(view.get("").head()).contains("200 OK", "frame-ancestors 'none'", "nosniff");
            assertThat(List.of(
                            view.send("GET /", "", view.host()),
                            view.send("GET /" + "0".repeat(32) + "/", "", view.host()),
                            view.send(get, "", "Host: other.test:" + view.url.getPort()),
                            view.send(get, "", view.host(), "Origin: http://other.test"),
                            view.send(post, "", view.host(), "Origin: null"),
                            view.send(post, "", view.host())))
                    .allSatisfy(reply -> {
                        assertThat(reply.status()).isEqualTo(403);
                        assertThat(reply.body()).doesNotContain(view.url.getPath());
                    });
            assertThat(view.get("api/finish").status()).isEqualTo(404);
            assertThat(view.get("result?id=..").status()).isEqualTo(400);
            assertThat(project.study("view", "--port", String.valueOf(view.url.getPort()))
                            .exits(64)
                            .err())
                    .contains("cannot listen on port");
        }
    }

    @Test
    void aResultThatChangesWhileItIsOpenIsRefusedByName() throws IOException {
        project.quiz(3, ARMS);
        project.run("--out", "out").exits(0);
        try (var view = new Viewing(project, "out")) {
            String trials = "api/trials?id=" + view.key() + "&repetition=1&scenario=";
            assertThat(view.get(trials + 2)
                            .json()
                            .at("/cards/1/turns/0/judgments/0/verdict")
                            .asString())
                    .isEqualTo("achieved");
            assertThat(view.get(trials + 4).status()).isEqualTo(400);

            Files.writeString(project.folder.resolve("out/inputs/scenarios.jsonl"), " ", StandardOpenOption.APPEND);

            assertThat(view.get(trials + 2).status()).isEqualTo(409);
            assertThat(view.get("result?id=" + view.key()).body())
                    .contains("scenarios.jsonl")
                    .doesNotContain("Verdict:");
        }
    }

    @Test
    void aFileThatIsAddedWhileAResultIsOpenIsRefusedByName() {
        project.quiz(1, ARMS);
        project.run("--out", "out").exits(0);
        try (var view = new Viewing(project, "out")) {
            String page = "result?id=" + view.key();
            assertThat(view.get(page).status()).isEqualTo(200);

            project.write("out/extra.txt", "");

            assertThat(view.get(page).body()).contains("extra.txt was added");
        }
    }

    @Test
    void twoPeopleWhoLabelFromOneLinkEndInOneGrading() {
        project.quiz(1, KIND);
        String base =
                project.run("--out", "out").exits(0).json().path("grading").asString();
        String last = "";
        try (var view = new Viewing(project, "out")) {
            for (String verdict : List.of("achieved", "unsuccessful")) {
                String mine = "id=" + view.key() + "&grading=" + base + "&labeler=says-" + verdict;
                view.post("api/label", mine + "&position=1&verdict=" + verdict).json();
                last = view.post("api/finish", mine).json().asString();
            }
        }

        assertThat(project.study("report", "out", "--grading", last).counts("a"))
                .containsExactly(0, 0, 1);
    }

    @Test
    void eachPersonsLabelsCountOnceInOneGradingAPressUntilTheyAreRemoved() {
        project.quiz(3, KIND);
        String base =
                project.run("--out", "out").exits(0).json().path("grading").asString();
        try (var view = new Viewing(project, "out");
                Result result = project.open("out")) {
            String all = "id=" + view.key() + "&grading=" + base + "&labeler=one";
            view.post("api/label", all + "&position=1&verdict=achieved").json();
            view.post("api/label", all + "&position=2&verdict=achieved").json();
            view.post("api/finish", all).json();
            String drawing = all.replace("=one", "=two&sample=1");
            view.post("api/label", drawing + "&position=1&verdict=achieved").json();
            String both = view.post("api/finish", drawing).json().asString();

            assertThat(view.post("api/finish", drawing).json().asString()).isEqualTo(both);
            assertThat(Grading.list(result)).hasSize(3);
            assertThat(view.get("result?id=" + view.key()).body()).contains("with labels by one (2), two (1)");
            assertThat(view.get("result?id=" + view.key() + "&grading=" + base).body())
                    .contains("Labels by one, two are in another grading");

            view.post("api/unlabel", drawing + "&position=1").json();
            view.post("api/finish", drawing).json();
            String again = all.replace("=one", "=One");
            view.post("api/unlabel", again + "&position=1").json();
            view.post("api/label", again + "&position=2&verdict=unsuccessful").json();
            view.post("api/finish", again).json();
        }
        assertThat(project.study("report", "out").counts("a")).containsExactly(0, 1, 2);
    }

    @Test
    void aCorrectionBySheetStandsUntilTheItemIsLabelledAgain() {
        project.quiz(2, KIND);
        String base =
                project.run("--out", "out").exits(0).json().path("grading").asString();
        try (var view = new Viewing(project, "out")) {
            String mine = "id=" + view.key() + "&grading=" + base + "&labeler=one";
            String item = view.get("api/item?" + mine).json().at("/item/id").asString();
            view.post("api/label", mine + "&position=1&verdict=achieved").json();
            String first = view.post("api/finish", mine).json().asString();
            project.write("sheet.csv", "item,verdict\n" + item + ",no\n");
            project.study("label", "out", "--grading", first, "--labels", "sheet.csv", "--labeler", "One")
                    .exits(0);

            view.post("api/label", mine + "&position=2&verdict=achieved").json();
            String kept = view.post("api/finish", mine).json().asString();

            assertThat(project.study("report", "out", "--grading", kept).counts("a"))
                    .containsExactly(1, 1, 0);
            assertThat(view.get("api/item?position=1&" + mine)
                            .json()
                            .path("verdict")
                            .asString())
                    .isEqualTo("unsuccessful");

            view.post("api/label", mine + "&position=1&verdict=achieved").json();
            String again = view.post("api/finish", mine).json().asString();
            assertThat(project.study("report", "out", "--grading", again).counts("a"))
                    .containsExactly(2, 0, 0);
        }
    }

    @Test
    void labelsOutliveTheViewerAndASampleOfThemCountsAsRandom() {
        project.quiz(5, ARMS + "criteria: [{id: kind, assertion: {semantic: 'Is it kind?'}}]");
        project.run("--out", "out").exits(0);
        try (var view = new Viewing(project, "out")) {
            String mine = "id=" + view.key() + "&labeler=one&sample=2";
            assertThat(view.post("api/finish", mine).body()).contains("label an item first");
            assertThat(view.post("api/label", mine + "&position=1&verdict=fine").status())
                    .isEqualTo(400);
            view.post("api/label", mine + "&position=1&verdict=achieved").json();
        }
        try (var view = new Viewing(project, "out");
                Result result = project.open("out")) {
            String mine = "id=" + view.key() + "&labeler=one&sample=2";
            assertThat(view.get("label?" + mine).body()).doesNotContain("keen", "idle", "r1-s");
            assertThat(view.get("api/item?" + mine.replace("one", "two"))
                            .json()
                            .path("labelled")
                            .asInt())
                    .isZero();
            assertThat(view.get("api/item?" + mine).json().path("position").asInt())
                    .isEqualTo(2);
            view.post("api/label", mine + "&position=2&verdict=unsuccessful").json();

            String grading = view.post("api/finish", mine).json().asString();

            assertThat(Grading.open(result, grading).randomHumanSample()).isTrue();
            assertThat(Grading.last(result, "").id()).isEqualTo(grading);

            // Three items cannot all be among the two that were drawn.
            String other = "id=" + view.key() + "&labeler=two";
            for (int position = 1; position <= 3; position++) {
                view.post("api/label", other + "&verdict=achieved&position=" + position)
                        .json();
            }
            String mixed = view.post("api/finish", other).json().asString();
            assertThat(Grading.open(result, mixed).randomHumanSample()).isFalse();
        }
    }

    @Test
    @ExtendWith(NeedsSandbox.class)
    void anEvaluationShowsItsFailingInputAndOnlyItsSealedFiles() {
        evaluate(checks("{process: {argv: [cat], stdin: the-failing-input}, expect: {stdout: other}}"))
                .exits(1);
        try (var view = new Viewing(project)) {
            String list = view.get("").body();
            String key = list.replaceFirst("(?s).*href=\"evaluation\\?id(?:=|&#x3D;)(\\w+).*", "$1");
            String folder = "evaluation/" + key + "/";

            assertThat(list).contains(">delivery</a>", ">fail<");
            assertThat(view.get("evaluation?id=" + key).body())
                    .contains(
                            "Evaluation of delivery",
                            "stdin</div><pre tabindex=\"0\">the-failing-input",
                            "href=\"./\"");
            Viewing.Reply report = view.get(folder + "report.html");
            assertThat(report.body()).isEqualTo(read(out + "/report.html"));
            assertThat(report.head()).contains("sandbox; default-src 'none'");
            assertThat(view.get(folder + fact(1).path("contentPath").asString()).head())
                    .contains("200 OK", "text/plain");
            assertThat(view.get(folder + "../manifest.yaml").status()).isEqualTo(404);
        }
    }
}
