package dev.study.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class CheckTest {
    private static final String ARM = "arms: {a: {recorded: \"{{a}}\"}}\n";

    private Project project;

    @BeforeEach
    void start(@TempDir Path folder) {
        project = new Project(folder);
    }

    private JsonNode check(String rest, String... flags) {
        project.quiz(3, rest);
        return project.study(Stream.concat(Stream.of("check"), Stream.of(flags)).toArray(String[]::new))
                .exits(0)
                .json();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            repetitons: 3                                          | did you mean "repetitions"?
            retries: 2                                             | retries can only be 0
            onFailure: halt                                        | one of continue, stop
            concurrency: 1.5                                       | a whole number
            repetitions: 400000                                    | the limit is 1,000,000
            order: [[a, b]]                                        | name every arm once
            purpose: quality                                       | needs a qualification
            qualification: old                                     | add purpose: quality
            settings: {depth: 3}                                   | for a worker or java arm
            profiles: {ci: {settings: {depth: 3}}}                 | for a worker or java arm
            container: debian                                      | none would use the container
            judging: {providers: {ollama: {entry: study.yaml}}}    | no arm calls this provider
            bounds: {goal: {tokens: 9}, series: {tokens: 8}}       | bounds do not nest
            bounds: {goal: {duration: soon}}                       | a duration
            bounds: {series: {tokens: 99999999999999999999}}       | 64-bit
            bounds: {series: {usd: $5}}                            | no unit
            room: {context: 100, output: 90, safety: 10}           | no space for input
            providers: {lab: {wire: grpc, url: "http://127.0.0.1"}} | one of ollama, openai, anthropic
            providers: {lab: {wire: openai, url: "127.0.0.1:1"}}   | not an HTTP address
            prices: {big: {input: 1, output: 1}}                   | names no known provider
            profiles: {ci: {arms: {}}}                             | unknown key "arms"
            """)
    void aMistakeIsRefusedWithItsLineAndAFix(String line, String expected) {
        project.quiz(3, ARM + line);

        assertThat(project.run().exits(64).err()).contains("study:CONFIG", "study.yaml:5", "fix:", expected);
        assertThat(project.folder.resolve("study-results")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                              | there is no arm
            {a: {modle: ollama/x}}                          | did you mean "model"
            {a: ollama/x}                                   | does not say what it runs
            {a: {model: ollama/x, command: [cat]}}          | has both
            {a: {model: qwen}}                              | provider/name
            {a: {model: olama/x}}                           | did you mean "ollama"?
            {a: {model: ollama/x, options: {temprature: 0}}} | did you mean "temperature"?
            {a: {model: ollama/x, prompt: "{{nope}}"}}      | no field "nope"
            {a: {recorded: "{{nope}}"}}                     | no row has the field
            """)
    void aMistakeInAnArmIsRefused(String arms, String expected) {
        project.quiz(3, "arms: " + arms);

        assertThat(project.study("check").exits(64).err()).contains("study.yaml:4", expected);
    }

    @Test
    void aRecordedArmMayBeFixedTextButNotABareFieldName() {
        project.quiz(2, "arms: {always: {recorded: A1}}");
        assertThat(project.run().exits(0).counts("always")).containsExactly(1, 1, 0);

        project.quiz(2, "arms: {slip: {recorded: a}}");
        assertThat(project.study("check").exits(64).err()).contains("recorded: \"{{a}}\"");
    }

    @Test
    void allMistakesAreListedAtOnce() {
        project.quiz(3, ARM + "retries: 1\nnmae: x\nbounds: {goal: {calls: -1}}");

        assertThat(project.study("check").exits(64).err())
                .contains("3 problems", "study.yaml:5", "study.yaml:6", "study.yaml:7");
    }

    @Test
    void omittedLimitsAreGenerousAndNest() {
        JsonNode bounds = check(ARM + "bounds: {series: {tokens: 500}, trial: {duration: 2h}}")
                .path("bounds");

        assertThat(bounds.at("/goal/calls").asLong()).isEqualTo(1_000);
        assertThat(bounds.at("/series/calls").asLong()).isEqualTo(3_000);
        assertThat(bounds.at("/request/tokens").asLong()).isEqualTo(500);
        assertThat(bounds.at("/goal/duration").asLong()).isEqualTo(7_200_000);
    }

    @Test
    void theWorstCaseCountsEveryResendAtItsCeiling() {
        JsonNode worst = check(
                        "arms: {a: {model: ollama/x}}\nroom: {context: 100, output: 10}\nprices: {ollama/x: {input: 1, output: 10}}")
                .path("worstCase");

        assertThat(worst.path("calls").asLong()).isEqualTo(3 * 5);
        assertThat(worst.path("tokens").asLong()).isEqualTo(3 * 5 * 110);
        assertThat(new BigDecimal(worst.path("usd").stringValue())).isEqualByComparingTo("0.003");
    }

    @Test
    void theLocalProfileAppliesUnlessAnotherIsChosen() {
        String study = ARM
                + "bounds: {series: {calls: 7, tokens: 9}}\nprofiles: {local: {bounds: {series: {calls: 1}}}, ci: {bounds: {series: {calls: 2}}}}";

        assertThat(check(study).at("/bounds/series/calls").asInt()).isEqualTo(1);
        assertThat(check(study, "--profile", "ci").at("/bounds/series/calls").asInt())
                .isEqualTo(2);
        assertThat(check(study, "--profile", "ci").at("/bounds/series/tokens").asInt())
                .isEqualTo(9);
        assertThat(project.study("check", "--profile", "cl").exits(64).err()).contains("did you mean \"ci\"?");
    }

    @Test
    void theFingerprintBindsWhatRunsAndNothingElse(@TempDir Path elsewhere) {
        String study = "arms: {a: {command: [sh, agent.sh]}}\n";
        project.write("agent.sh", "cat");
        JsonNode pinned = check(study).path("fingerprint");

        assertThat(check(study + "name: other\npurpose: capacity\nconcurrency: 2\nfailures: {crash: unsuccessful}")
                        .path("fingerprint"))
                .isEqualTo(pinned);
        for (String change :
                List.of("repetitions: 2", "bounds: {goal: {calls: 5}}", "onFailure: stop", "room: {output: 9}")) {
            assertThat(check(study + change).path("fingerprint")).as(change).isNotEqualTo(pinned);
        }
        project.write("agent.sh", "cat -");
        assertThat(check(study).path("fingerprint")).isNotEqualTo(pinned);

        Map<String, String> environment = project.environment;
        project = new Project(elsewhere);
        project.environment.putAll(environment);
        project.write("agent.sh", "cat");
        assertThat(check(study).path("fingerprint")).isEqualTo(pinned);
    }

    @Test
    void theSuggestedCommandRunsWhatWasChecked() {
        String[] next = check(ARM, "--limit", "2")
                .path("next")
                .valueStream()
                .skip(1)
                .map(JsonNode::asString)
                .toArray(String[]::new);

        assertThat(project.study(next).exits(0).json().path("seal").asString()).hasSize(64);
        project.quiz(4, ARM + "repetitions: 2");
        assertThat(project.study(next).exits(64).err()).contains("Nothing was run");
    }

    @Test
    void aKeyTypedInPlaceOfItsVariableIsNotPrinted() {
        project.quiz(
                1, ARM + "providers: {lab: {wire: openai, url: \"http://127.0.0.1\", keyEnv: sk-made-up-0123456789}}");

        assertThat(project.study("check").exits(64).err()).contains("keyEnv").doesNotContain("sk-made-up");
    }
}
