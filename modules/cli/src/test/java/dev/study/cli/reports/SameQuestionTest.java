package dev.study.cli.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.cli.Project.Ran;
import dev.study.testkit.ModelServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Studies in which an arm would never be told what a row asks. */
class SameQuestionTest extends ModelCase {
    private Ran check(int rows, String asked, String arm) {
        String url = ModelServer.closedAddress();
        project.quiz(rows, lab(url, "") + asked + "\narms: {a: " + arm.replace("URL", url) + "}");
        return project.study("check", "study.yaml");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{model: lab/a, prompt: 'file://p.txt'}",
                "{model: lab/a, prompt: 'Answer {input}', system: Be brief}",
                "{http: {url: 'URL', body: {question: input}}}",
                "{http: {url: 'URL', body: {session: '{{study.session}}'}}}"
            })
    void anArmThatLeavesOutTheInputIsRefused(String arm) {
        assertThat(check(1, "", arm).exits(64).err()).contains("study.yaml:", "neither {{input}} nor a field");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            input: q                     | {model: lab/a}
            input: '{q}'                 | {model: lab/a, prompt: 'Answer {{input}}'}
            input: Q                     | {command: [cat]}
            input: q                     | {http: {url: 'URL'}}
            goals: [{id: one, input: q}] | {model: lab/a}
            """)
    void anInputWithoutAFieldIsRefusedOverSeveralRows(String asked, String arm) {
        assertThat(check(3, asked, arm).exits(64).err())
                .contains("arm \"a\" would be asked the same for every row", "\"{{q}}\"");
        check(1, asked, arm).exits(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{recorded: banana}",
                "{script: [banana]}",
                "{model: lab/a, prompt: '{{q}}'}",
                "{model: lab/a, prompt: Answer, system: '{{q}}'}",
                "{command: [echo, '{{q}}']}",
                "{http: {url: 'URL/{{q}}', body: {}}}"
            })
    void anArmThatReadsTheRowOrIsAskedNothingNeedsNoFieldInTheInput(String arm) {
        check(3, "input: go", arm).exits(0);
    }
}
