package dev.study.models.judge;

import dev.study.core.internal.io.Json;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;

/**
 * Formats a probability judge's prompt as models of the Mica family expect it. They were trained on these bytes, so
 * every one matters.
 */
record JudgePromptFormat(String system, Closing closing, boolean thinkBlock) {
    /** The "<" of text that a tokenizer would turn into a control token, or that would end the state early. */
    private static final Pattern CONTROL =
            Pattern.compile("<(?=\\|\\w++\\|>|/?(?:think|tool_call|tool_response|s)>|/state>)");

    private static final Pattern MARKS_A_PLACE = Pattern.compile("|[a-zA-Z]|[cs]?\\d+");
    private static final DefaultIndenter ONE_SPACE = new DefaultIndenter(" ", "\n");
    private static final ObjectWriter STATE = Json.MAPPER
            .writer()
            .without(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
            .with(new DefaultPrettyPrinter(Separators.createDefaultInstance()
                            .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                            .withObjectEmptySeparator("")
                            .withArrayEmptySeparator(""))
                    .withObjectIndenter(ONE_SPACE)
                    .withArrayIndenter(ONE_SPACE));

    /** The tokens that stand for a question's answers, in its order. */
    static List<String> labels(Question question) {
        if (question instanceof Question.YesNo) {
            return List.of("No", "Yes");
        }
        return IntStream.range(0, options(question).size())
                .mapToObj(index -> Character.toString('A' + index))
                .toList();
    }

    /** What the caller calls the answers that these labels stand for: an option's id if it has one, else its text. */
    static List<String> names(Question question, List<String> labels) {
        List<String> all = question instanceof Question.YesNo
                ? List.of("false", "true")
                : options(question).stream()
                        .map(option -> option.id().isEmpty() ? option.text() : option.id())
                        .toList();
        return labels.stream().map(labels(question)::indexOf).map(all::get).toList();
    }

    String prompt(JsonNode state, Question question) {
        String shown = state.isString() ? state.stringValue() : STATE.writeValueAsString(JavaScriptNumbers.in(state));
        return "<|im_start|>system\n" + defuse(system) + "<|im_end|>\n"
                + "<|im_start|>user\n<state>\n" + defuse(shown) + "\n</state>\n"
                + defuse("Question: " + question.text() + "\n" + ending(question)) + "<|im_end|>\n"
                + "<|im_start|>assistant\n" + (thinkBlock ? "<think>\n\n</think>\n\n" : "");
    }

    /** Text that changes whenever the wording or a rule of the layout does. */
    List<String> specimen() {
        JsonNode state = Json.parse("{\"a\": [1, 1.0E2, \"é\"], \"b\": {}}");
        var options = List.of(new Question.Option("id", "a"), new Question.Option("", "b"));
        return List.of(
                CONTROL.pattern(),
                MARKS_A_PLACE.pattern(),
                prompt(state, Question.yesNo("q")),
                prompt(state, new Question.Choice("q", options)),
                prompt(state, Question.score("q", "a", "b")));
    }

    private String ending(Question question) {
        if (question instanceof Question.YesNo yesNo) {
            return "Criteria:\nfalse: " + yesNo.ifNo() + "\ntrue: " + yesNo.ifYes() + "\n" + closing.yesNo();
        }
        var block = new StringBuilder("Candidates:\n");
        List<String> labels = labels(question);
        List<Question.Option> options = options(question);
        for (int index = 0; index < options.size(); index++) {
            Question.Option option = options.get(index);
            String id = MARKS_A_PLACE.matcher(option.id()).matches() ? "" : "[" + option.id() + "] ";
            block.append(labels.get(index) + ") " + id + (option.text().isBlank() ? "None" : option.text()) + "\n");
        }
        return block + (question instanceof Question.Score ? closing.score() : closing.choice());
    }

    private static List<Question.Option> options(Question question) {
        return question instanceof Question.Score score
                ? score.levels().stream()
                        .map(level -> new Question.Option("", level))
                        .toList()
                : ((Question.Choice) question).options();
    }

    /** A zero-width space keeps the text readable, and the tokenizer from matching it. */
    private static String defuse(String text) {
        return CONTROL.matcher(text).replaceAll("<\u200B");
    }
}
