package dev.study.cli.viewer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.internal.io.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShownTextTest {
    @ParameterizedTest
    @ValueSource(strings = {"> ", "- ", "*a **b ", "![", "[", "{\"a\":"})
    void nestingWithoutEndStillGivesAPage(String opening) {
        String text = "#\n" + opening.repeat(10_000) + "core" + " b** a*](x)".repeat(10_000);

        assertThat(Json.string(ShownText.prose("output", text).formatted())).contains("core");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "| a |\n|---|\n| 1 | 2 |",
                "[notes](here \"say yes\")",
                "[{\"a\": \"**one**\", \"a\": 2}]",
                "3. wrong\n7. wrong",
                "def f(x):\n    return x"
            })
    void aTextThatLayoutWouldChangeIsLeftAsItIs(String text) {
        assertThat(ShownText.prose("output", text).formatted()).isNull();
    }

    @Test
    void operatorsAndNamesKeepTheirMarksAmongMarkdown() {
        String text =
                "**Sum**: 2*3*4 in __init__, [see](here)\n\n9. one\n     more\n10. two\n\n```py\nif x:\n    y\n```";

        assertThat(Json.string(ShownText.prose("output", text).formatted()))
                .contains("strong", "[\"*\",", "[\"__\",")
                .doesNotContain("\"em\"");
    }

    @Test
    void longTextsAreComparedByLineAndLongerOnesNotAtAll() {
        String shared = "many words in a line\n".repeat(1_000);

        assertThat(TextDifferences.of(shared + "an old end", shared + "a new end")
                        .orElseThrow()
                        .after()
                        .children())
                .containsExactly(shared, Markup.of("ins", "a new end"), "");
        assertThat(TextDifferences.of(shared.repeat(5), "")).isEmpty();
    }
}
