package dev.study.cli.viewer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Viewing;
import dev.study.cli.evaluator.EvaluationCase;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.testkit.ModelServer;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@Slow
class ViewerTest extends EvaluationCase {
    private static final String ARMS = "arms: {keen: {recorded: '{{a}}'}, idle: {recorded: A1}}\n";

    private static JsonNode data(String page) {
        return Json.parse(page.split("id=\"data\">", 2)[1].split("</script>", 2)[0]);
    }

    @Test
    void runLeavesAPageOutsideTheSealThatSaysWhatItLeavesOut() {
        project.quiz(400, "arms: {keen: {recorded: '{{a}}'}, idle: {recorded: A399}}");

        assertThat(project.run("--out", "out").exits(0).err())
                .contains("Report: " + project.folder.resolve("out/local/report.html"));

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
                .contains("the first repetitions of every scenario", "study show has all 20,000 characters");
    }

    @Test
    void anUnknownIsNoDisagreementAndAnUnmeteredArmIsNotDrawnAsFree() {
        try (var server = new ModelServer(ModelServer::quiz)) {
            project.quiz(2, server.provider("openai", "") + "arms: {a: {model: lab/a}, b: {command: ['false']}}");
            project.run("--out", "out").exits(0);
        }

        String page = read("out/local/report.html");
        assertThat(Json.string(data(page).at("/grid/held/0/row/tags"))).isEqualTo("[\"achieved\",\"unknown\"]");
        assertThat(page).contains("100% at 60 tokens", "Unknown for b.", "<h3>crash</h3>");
    }

    @Test
    void aComparisonNamesTheGradingsThatItUses() {
        project.quiz(2, ARMS);
        String one = project.run("--out", "one").exits(0).json().path("grading").asString();
        String two = project.run("--out", "two").exits(0).json().path("grading").asString();
        try (var view = new Viewing(project, "one", "two")) {
            List<String> keys = Pattern.compile("result\\?id(?:=|&#x3D;)(\\w+)")
                    .matcher(view.get("").body())
                    .results()
                    .map(found -> found.group(1))
                    .toList();

            assertThat(view.get("compare?a=" + keys.get(0) + "&b=" + keys.get(1))
                            .body())
                    .contains(one, two);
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
                            .at("/cards/1/judgments/0/verdict")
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
        project.quiz(1, "arms: {a: {recorded: '{{q}}'}}\ncriteria: [{id: kind, assertion: {semantic: 'Is it kind?'}}]");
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
    void aSampleStaysRandomBesideLabelsOutsideIt() {
        project.quiz(3, "arms: {a: {recorded: '{{q}}'}}\ncriteria: [{id: kind, assertion: {semantic: 'Is it kind?'}}]");
        String base =
                project.run("--out", "out").exits(0).json().path("grading").asString();
        try (var view = new Viewing(project, "out");
                Result result = project.open("out")) {
            String picking = "id=" + view.key() + "&grading=" + base + "&labeler=one";
            view.post("api/label", picking + "&position=1&verdict=achieved").json();
            view.post("api/label", picking + "&position=2&verdict=achieved").json();
            view.post("api/finish", picking).json();
            String drawing = picking.replace("=one", "=two&sample=1");
            view.post("api/label", drawing + "&position=1&verdict=achieved").json();

            String sampled = view.post("api/finish", drawing).json().asString();

            assertThat(Grading.open(result, sampled).randomHumanSample()).isTrue();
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
        }
    }

    @Test
    @ExtendWith(NeedsSandbox.class)
    void anEvaluationShowsItsReportAndOnlyItsSealedFiles() {
        evaluate(checks("{file: README.md, expect: {content: {contains: passes}}}"))
                .exits(0);
        try (var view = new Viewing(project)) {
            String folder =
                    view.get("").body().replace("&#x2F;", "/").replaceFirst("(?s).*href=\"(evaluation/\\w+/).*", "$1");

            Viewing.Reply report = view.get(folder + "report.html");
            assertThat(report.body()).isEqualTo(read(out + "/report.html"));
            assertThat(report.head()).contains("sandbox; default-src 'none'");
            assertThat(view.get(folder + fact(1).path("contentPath").asString()).head())
                    .contains("200 OK", "text/plain");
            assertThat(view.get(folder + "../manifest.yaml").status()).isEqualTo(404);
        }
    }
}
