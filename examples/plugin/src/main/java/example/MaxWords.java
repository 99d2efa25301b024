package example;

import dev.study.spi.AssertionKind;
import dev.study.spi.CheckResult;
import dev.study.spi.Node;
import dev.study.spi.OutputCheck;

/** The assertion {@code {maxWords: 5}}. */
public final class MaxWords implements AssertionKind {
    @Override
    public String name() {
        return "maxWords";
    }

    @Override
    public String schema() {
        return """
                {"maxWords": {"description": "The output has at most so many words.", "type": "integer"}}
                """;
    }

    @Override
    public OutputCheck read(Node assertion) {
        long most = assertion.get("maxWords").count(1, 1_000_000, 1);
        return output -> {
            int words = output.text().isBlank() ? 0 : output.text().strip().split("\\s+").length;
            return CheckResult.of(words <= most, words + " words, and the limit is " + most);
        };
    }
}
