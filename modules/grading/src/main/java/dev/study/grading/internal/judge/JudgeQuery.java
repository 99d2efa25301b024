package dev.study.grading.internal.judge;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.internal.io.Json;
import dev.study.grading.Scale;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One thing asked of a judge. It holds nothing that the packet does not.
 *
 * @param data what the question is about, by name and in the order it is shown
 * @param scale that of the score, when the criterion has one
 */
record JudgeQuery(
        Form form,
        String question,
        List<Part> data,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Scale scale) {
    JudgeQuery(Form form, String question, List<Part> data) {
        this(form, question, data, null);
    }

    Scale range() {
        return scale == null ? Scale.UNIT : scale;
    }

    static final String FIRST = "first";
    static final String SECOND = "second";
    static final String TIE = "tie";

    /** The kind of answer that is wanted. */
    enum Form {
        VERDICT,
        SCORE,
        PREFERENCE
    }

    record Part(String name, String text) {}

    private static final Pattern CONTROL_TOKEN = Pattern.compile(
            "<(?=[|\\uFF5C][^\\s<>]{1,40}>|/?(?:s|think|tool_call|tool_response|bos|eos|start_of_turn|end_of_turn)>)"
                    + "|\\[(?=/?(?:INST|SYSTEM_PROMPT)])");

    /** A digest of all the data, which no part of the data can therefore contain. A replay gets the same one. */
    String mark() {
        return Json.digest(this).substring(0, 16);
    }

    /** The data, each part between tags that it can neither close nor forge. */
    String framed() {
        String mark = mark();
        return escapeControlTokens(data.stream()
                .map(part -> "<%1$s-%2$s>\n%3$s\n</%1$s-%2$s>".formatted(part.name(), mark, part.text()))
                .collect(Collectors.joining("\n")));
    }

    /** A local server would read these as the end of a turn. A zero-width space keeps them text. */
    static String escapeControlTokens(String text) {
        return CONTROL_TOKEN.matcher(text).replaceAll("$0\u200B");
    }
}
