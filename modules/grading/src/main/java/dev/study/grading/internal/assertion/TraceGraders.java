package dev.study.grading.internal.assertion;

import dev.study.core.Evidence;
import dev.study.core.Exchange;
import dev.study.core.Role;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.io.Json;
import dev.study.grading.internal.parsing.OutputParser;
import dev.study.grading.internal.parsing.UngradableValueException;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The assertions {@code evidence} and {@code request}, which count the matching rows of a trial's trace. */
final class TraceGraders {
    /** Where the wires keep what a model reads. The rest of a request is settings. */
    private static final List<String> PROMPT =
            List.of("system", "instructions", "messages", "input", "prompt", "suffix", "tools");

    /** Members that give a message its structure or carry an image, and are no part of its text. */
    private static final Set<String> STRUCTURE = Set.of(
            "role",
            "type",
            "id",
            "call_id",
            "tool_call_id",
            "tool_use_id",
            "images",
            "image_url",
            "source",
            "signature",
            "cache_control");

    private TraceGraders() {}

    static Grader evidence(Node written, AssertionReader context) {
        context.method("trace");
        Node assertion = context.flattened(written, "evidence", "event");
        ExpectedValue<String> event = name(assertion.get("evidence"), context);
        ExpectedMatchCount count = ExpectedMatchCount.read(assertion.get("count"));
        FieldTemplate value = assertion.has("value") ? context.template(assertion.get("value")) : null;
        Grader inner = assertion.has("assertion")
                ? context.readForEachRow(assertion.get("assertion"))
                : subject -> Finding.of(true, "");
        return subject -> {
            String name = event.get(subject.row());
            ExpectedJson key = value == null ? null : ExpectedJson.of(value, subject.row());
            List<String> matches = new ArrayList<>();
            List<String> doubts = new ArrayList<>();
            String shown = "";
            for (int index : rows(subject, name)) {
                JsonNode row = subject.trial().evidence().get(index).value();
                Finding finding = Optional.ofNullable(key)
                        .flatMap(wanted -> wanted.difference(row, ""))
                        .map(difference -> Finding.of(false, difference))
                        .orElseGet(() -> Grader.safely(inner, subject.with(row, GraderInput.Form.VERBATIM)));
                switch (finding.verdict()) {
                    case ACHIEVED -> matches.add(subject.reference("evidence", index));
                    case UNKNOWN, MEASURED -> doubts.add(finding.reason());
                    case UNSUCCESSFUL -> shown = " (in one that does not match: " + finding.reason() + ")";
                }
            }
            String what = "matching " + Text.quote(name) + " evidence" + (matches.isEmpty() ? shown : "");
            if (name.equals("tool") && subject.unseen()) {
                return count.judge(what, matches, Long.MAX_VALUE, ToolCallGrader.UNSEEN);
            }
            return count.judge(what, matches, doubts.size(), doubts.isEmpty() ? "" : doubts.get(0));
        };
    }

    static Grader request(Node written, AssertionReader context) {
        context.method("trace");
        Node assertion = context.flattened(written, "request", "contains");
        ExpectedValue<String> key = TextGraders.sought(assertion, "request", context);
        UnaryOperator<String> fold = TextGraders.folding(assertion);
        ExpectedMatchCount count = ExpectedMatchCount.read(assertion.get("count"));
        return subject -> {
            if (!subject.store().recorded()) {
                return Finding.unknown("requests were not kept, because recording was off");
            }
            String wanted = key.get(subject.row());
            String folded = fold.apply(wanted);
            List<Exchange> exchanges = subject.trial().exchanges().get();
            List<String> matches = IntStream.range(0, exchanges.size())
                    .filter(index -> subject.covers(exchanges.get(index).goal()))
                    .filter(index -> exchanges.get(index).role() != Role.USER)
                    .filter(index -> sent(exchanges.get(index))
                            .anyMatch(
                                    text -> fold.apply(OutputParser.text(text)).contains(folded)))
                    .mapToObj(index -> subject.reference("exchange", index))
                    .toList();
            return count.judge(
                    "of the requests to hold " + Text.quote(wanted),
                    matches,
                    subject.unseen() ? Long.MAX_VALUE : 0,
                    ToolCallGrader.UNSEEN);
        };
    }

    /** The texts that a request puts before the model, without JSON's escapes. */
    private static Stream<JsonNode> sent(Exchange exchange) {
        JsonNode body = Json.parse(exchange.request().bytes());
        return body.propertyStream()
                .filter(member -> PROMPT.contains(member.getKey().toLowerCase(Locale.ROOT)))
                .flatMap(member -> texts(member.getValue(), false));
    }

    /** {@code data} is true within a tool call's arguments, where every member is the caller's own. */
    private static Stream<JsonNode> texts(JsonNode value, boolean data) {
        if (value.isObject()) {
            return value.propertyStream()
                    .filter(member -> data || !STRUCTURE.contains(member.getKey()) || isTextDocument(member.getValue()))
                    .flatMap(member -> texts(
                            member.getValue(),
                            data
                                    || member.getKey().equals("arguments")
                                    || member.getKey().equals("input")));
        }
        if (value.isArray()) {
            return value.valueStream().flatMap(item -> texts(item, data));
        }
        return value.isString() || data ? Stream.of(value) : Stream.empty();
    }

    private static boolean isTextDocument(JsonNode source) {
        return source.path("type").asString("").equals("text");
    }

    /** The positions of the evidence rows of one event that are part of the subject's trace. */
    static List<Integer> rows(GraderInput subject, String event) {
        List<Evidence> evidence = subject.trial().evidence();
        return IntStream.range(0, evidence.size())
                .filter(index -> evidence.get(index).event().equals(event)
                        && subject.covers(evidence.get(index).goal()))
                .boxed()
                .toList();
    }

    /** The name of a tool, an event or a file. */
    static ExpectedValue<String> name(Node node, AssertionReader context) {
        FieldTemplate template = context.template(node);
        return ExpectedValue.ofRow(node, template.fields(), context, row -> {
            JsonNode name = template.render(row);
            if (name.isContainer() || Json.text(name).isBlank()) {
                throw new UngradableValueException(
                        Text.quote(node.name()) + " must be one name, not " + JsonGraders.show(name),
                        "write the name as text");
            }
            return Json.text(name).strip();
        });
    }
}
