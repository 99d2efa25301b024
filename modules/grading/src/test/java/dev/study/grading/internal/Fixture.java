package dev.study.grading.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.study.core.Attempt;
import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.Goal;
import dev.study.core.KeptFile;
import dev.study.core.Observation;
import dev.study.core.Product;
import dev.study.core.Role;
import dev.study.core.Scenario;
import dev.study.core.Spend;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.result.Call;
import dev.study.core.result.TrialRecord;
import dev.study.grading.Judgment;
import dev.study.grading.Verdict;
import dev.study.grading.internal.assertion.ArmInfoForGraders;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** Builds one trial by hand and judges it. JSON is written with single quotes. */
final class Fixture {
    static final TrialId ID = new TrialId(1, 1, 1);

    JsonNode row = Json.object();
    JsonNode driver = Json.object();
    Path folder = Path.of("").toAbsolutePath();
    Map<String, String> environment = new HashMap<>(System.getenv());
    boolean executed = true;
    boolean unmetered;
    boolean recorded = true;

    @Nullable
    Failure failure;

    final List<Observation> goals = new ArrayList<>();
    final List<Evidence> evidence = new ArrayList<>();
    final List<Exchange> exchanges = new ArrayList<>();
    final List<KeptFile> files = new ArrayList<>();
    final List<Call> calls = new ArrayList<>();

    static JsonNode json(String singleQuoted) {
        return Json.parse(singleQuoted.replace('\'', '"'));
    }

    static Fixture answering(String output) {
        return new Fixture().goal("answer", output, Spend.NOTHING);
    }

    Fixture goal(String id, String output, Spend spend) {
        goals.add(new Observation(id, true, new Product(StringNode.valueOf(output), false), null, spend, 100));
        return this;
    }

    Fixture failing(String id, Failure why) {
        goals.add(
                failure == null && executed
                        ? new Observation(id, true, new Product(StringNode.valueOf("4"), true), why, Spend.NOTHING, 1)
                        : Observation.unexecuted(id, why));
        failure = why;
        return this;
    }

    Fixture row(String singleQuoted) {
        row = json(singleQuoted);
        return this;
    }

    Fixture key(String answer) {
        row = Json.object().put("a", answer);
        return this;
    }

    Fixture evidence(String event, String goal, String value) {
        evidence.add(new Evidence(event, goal, json(value)));
        return this;
    }

    Fixture request(String goal, String body) {
        var bytes = Exchange.Body.of(Json.bytes(json(body)));
        exchanges.add(new Exchange(
                exchanges.size() + 1, goal, Role.AGENT, "lab", "/chat", bytes, 200, Map.of(), bytes, List.of(), null));
        return this;
    }

    Fixture file(String name, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        Files.write(folder.resolve(Sha256.of(bytes)), bytes);
        files.add(new KeptFile(name, Sha256.of(bytes), bytes.length, null, null, null));
        return this;
    }

    Rubric checked(String yaml) {
        var origin = new DocumentOrigin("study.yaml", folder, new Problems());
        Rubric rubric = Rubric.read(DocumentReader.parse(yaml.getBytes(UTF_8), origin), environment);
        rubric.check(scenario());
        rubric.afterLast();
        return rubric.requireValid();
    }

    List<Judgment> judgments(String yaml) {
        var attempt = new Attempt(ID, executed, goals, failure, 250, "key", files, unmetered, false, null);
        var trial = new TrialRecord(ID, "secret-arm", scenario(), attempt, evidence, calls, () -> exchanges);
        return checked(yaml)
                .judge(
                        trial,
                        new GraderInput.ResultContext(
                                List.of(ArmInfoForGraders.of(driver)), recorded, false, folder::resolve))
                .stream()
                .map(Criterion.GradedCriterion::judgment)
                .toList();
    }

    Judgment judgment(String assertion) {
        return judgments("criteria: [{id: c, assertion: " + assertion + "}]").get(0);
    }

    Verdict verdict(String assertion) {
        return judgment(assertion).verdict();
    }

    /** The message with which the check refuses a rubric. */
    String refusal(String yaml) {
        StudyException refusal = catchThrowableOfType(StudyException.class, () -> checked(yaml));
        assertThat(refusal).as(yaml).isNotNull();
        assertThat(refusal.code()).isEqualTo(StudyException.Code.CONFIG);
        return refusal.getMessage();
    }

    String refusalOf(String assertion) {
        return refusal("criteria: [{id: c, assertion: " + assertion + "}]");
    }

    private Scenario scenario() {
        return new Scenario(
                "s1",
                null,
                goals.stream()
                        .map(goal -> new Goal(goal.goal(), StringNode.valueOf("question")))
                        .toList(),
                row);
    }
}
