package dev.study.grading.internal.assertion;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.io.Json;
import dev.study.grading.Verdict;
import dev.study.grading.internal.parsing.OutputParser;
import dev.study.grading.internal.parsing.UngradableValueException;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The assertion {@code tool}: the trace has so many calls of a tool or, given a list, these calls in this order. The
 * list may come from the row.
 */
final class ToolCallGrader implements Grader {
    static final String UNSEEN = "the arm may have made calls that Study could not see";

    private static final List<String> OF_ONE_CALL = List.of("arguments", "success", "count");

    /** The last two stand in calls that were copied from a model's reply. */
    private static final List<String> CALL_KEYS = List.of("name", "arguments", "success", "id", "type");

    private record ExpectedCall(
            String name,
            @Nullable ExpectedJson arguments,
            @Nullable Boolean success) {
        static Function<JsonNode, ExpectedCall> declared(
                Node holder, Function<JsonNode, String> name, AssertionReader context) {
            FieldTemplate arguments = holder.has("arguments") ? context.template(holder.get("arguments")) : null;
            Boolean success = holder.has("success") ? holder.get("success").flag(true) : null;
            return row -> new ExpectedCall(
                    name.apply(row), arguments == null ? null : ExpectedJson.of(arguments, row), success);
        }

        static ExpectedCall ofRow(JsonNode item) {
            JsonNode call = item.has("function") ? item.path("function") : item;
            JsonNode name = call.isObject() ? call.path("name") : call;
            if (!name.isString()
                    || name.stringValue().isBlank()
                    || !CALL_KEYS.containsAll(call.propertyNames())
                    || (call.hasNonNull("success") && !call.path("success").isBoolean())) {
                throw new UngradableValueException(
                        JsonGraders.show(item) + " is not a call", "write a name, or {name, arguments, success}");
            }
            JsonNode arguments = ExpectedJson.unspelled(call.path("arguments"));
            return new ExpectedCall(
                    name.stringValue().strip(),
                    call.hasNonNull("arguments") ? new ExpectedJson(arguments, arguments, false) : null,
                    call.hasNonNull("success") ? call.path("success").booleanValue() : null);
        }

        boolean named(JsonNode call) {
            return call.path("name").asString("").equals(name);
        }

        boolean matches(JsonNode call) {
            return named(call)
                    && (arguments == null || arguments.foundIn(OutputParser.json(call.path("arguments"))))
                    && (success == null
                            || resultUnseen(call)
                            || call.path("success").booleanValue() == success);
        }

        /** An agent may end without sending a tool's result back to the model. */
        boolean resultUnseen(JsonNode call) {
            return success != null && !call.path("success").isBoolean();
        }

        String describe() {
            return Text.quote(name)
                    + (arguments == null ? "" : " with " + JsonGraders.show(arguments.expected()))
                    + (success == null ? "" : success ? " that succeeded" : " that failed");
        }
    }

    private record Expected(List<ExpectedCall> calls, boolean ordered) {}

    private final Function<JsonNode, Expected> expected;
    private final ExpectedMatchCount count;
    private final boolean counts;
    private final boolean only;

    ToolCallGrader(Node written, AssertionReader context) {
        context.method("trace");
        Node assertion = context.flattened(written, "tool", "name");
        count = ExpectedMatchCount.read(assertion.get("count"));
        counts = assertion.has("count");
        only = assertion.get("only").flag(false);
        expected = assertion.get("tool").json().isArray() ? listed(assertion, context) : filled(assertion, context);
    }

    private static Function<JsonNode, Expected> listed(Node assertion, AssertionReader context) {
        Node tool = assertion.get("tool");
        if (tool.items().isEmpty()) {
            tool.problem("the list of calls is empty, so any trace would match", "name at least one tool");
        }
        OF_ONE_CALL.stream()
                .map(assertion::get)
                .filter(Node::present)
                .forEach(option -> option.problem(
                        Text.quote(option.name()) + " cannot stand beside a list of calls",
                        "write a call in the list as {name, arguments, success}"));
        List<Function<JsonNode, ExpectedCall>> calls = new ArrayList<>();
        for (Node item : tool.items()) {
            boolean mapping = item.json().isObject();
            if (mapping || !item.present()) {
                item.only("name", "arguments", "success").required("name", "search");
            }
            calls.add(ExpectedCall.declared(
                    item, TraceGraders.name(mapping ? item.get("name") : item, context)::get, context));
        }
        return row -> new Expected(calls.stream().map(call -> call.apply(row)).toList(), true);
    }

    /** One name, or a field that holds a name, a call or a list of them. */
    private static Function<JsonNode, Expected> filled(Node assertion, AssertionReader context) {
        FieldTemplate tool = context.template(assertion.get("tool"));
        Function<JsonNode, ExpectedCall> one =
                ExpectedCall.declared(assertion, row -> tool.text(row).strip(), context);
        ExpectedValue<List<ExpectedCall>> ofRow = ExpectedValue.ofRow(tool.source(), tool.fields(), context, row -> {
            JsonNode value = ExpectedJson.unspelled(tool.render(row));
            if (value.isContainer()
                    ? value.isEmpty() || OF_ONE_CALL.stream().anyMatch(assertion::has)
                    : Json.text(value).isBlank()) {
                throw new UngradableValueException(
                        "\"tool\" must be one name, not " + JsonGraders.show(value),
                        "write a name, or at least one call with no arguments, success or count beside \"tool\"");
            }
            return (value.isObject() ? Stream.of(value) : value.valueStream())
                    .map(ExpectedCall::ofRow)
                    .toList();
        });
        return row -> {
            List<ExpectedCall> calls = ofRow.get(row);
            return calls.isEmpty() ? new Expected(List.of(one.apply(row)), false) : new Expected(calls, true);
        };
    }

    @Override
    public Finding grade(GraderInput subject) {
        Expected wanted = expected.apply(subject.row());
        List<ExpectedCall> calls = wanted.calls();
        Finding finding = wanted.ordered() ? inOrder(subject, calls) : counted(subject, calls.get(0));
        return only && finding.verdict() != Verdict.UNSUCCESSFUL ? withNoOthers(finding, subject, calls) : finding;
    }

    /** Each expected call allows one call of its tool, unless {@code count} allows more that match. */
    private Finding withNoOthers(Finding finding, GraderInput subject, List<ExpectedCall> calls) {
        List<JsonNode> made = TraceGraders.rows(subject, "tool").stream()
                .map(index -> subject.trial().evidence().get(index).value())
                .filter(call -> calls.stream().anyMatch(wanted -> wanted.named(call)))
                .toList();
        long others = made.size()
                - (counts ? made.stream().filter(calls.get(0)::matches).count() : calls.size());
        if (others > 0) {
            return Finding.of(
                            false,
                            finding.reason() + ", but also " + Text.count(others, "other call") + " of the same tools")
                    .citing(finding.references());
        }
        return subject.unseen() && finding.verdict() == Verdict.ACHIEVED
                ? Finding.unknown(finding.reason() + ", but " + UNSEEN).citing(finding.references())
                : finding;
    }

    private Finding counted(GraderInput subject, ExpectedCall wanted) {
        List<String> matches = new ArrayList<>();
        long undecided = 0;
        for (int index : TraceGraders.rows(subject, "tool")) {
            JsonNode call = subject.trial().evidence().get(index).value();
            if (wanted.matches(call) && wanted.resultUnseen(call)) {
                undecided++;
            } else if (wanted.matches(call)) {
                matches.add(subject.reference("evidence", index));
            }
        }
        String what = "of the call " + wanted.describe();
        return subject.unseen()
                ? count.judge(what, matches, Long.MAX_VALUE, UNSEEN)
                : count.judge(what, matches, undecided, "a call's result was not seen");
    }

    private static Finding inOrder(GraderInput subject, List<ExpectedCall> calls) {
        String expected = "expected the calls "
                + calls.stream().map(ExpectedCall::describe).collect(Collectors.joining(", then "));
        List<String> found = sequence(subject, calls, false);
        if (found.size() == calls.size()) {
            return Finding.of(true, expected + ", and found them").citing(found);
        }
        String reason = expected + ", found "
                + (found.isEmpty() ? "not even the first" : "only the first " + found.size() + " in that order");
        if (subject.unseen()) {
            return Finding.unknown(reason + ", but " + UNSEEN).citing(found);
        }
        boolean possible = sequence(subject, calls, true).size() == calls.size();
        return (possible ? Finding.unknown(reason + ", but a call's result was not seen") : Finding.of(false, reason))
                .citing(found);
    }

    /** The rows of the longest start of the wanted calls. Other calls may come between them. */
    private static List<String> sequence(GraderInput subject, List<ExpectedCall> calls, boolean hopeful) {
        List<String> found = new ArrayList<>();
        for (int index : TraceGraders.rows(subject, "tool")) {
            JsonNode call = subject.trial().evidence().get(index).value();
            int next = found.size();
            if (next < calls.size()
                    && calls.get(next).matches(call)
                    && (hopeful || !calls.get(next).resultUnseen(call))) {
                found.add(subject.reference("evidence", index));
            }
        }
        return found;
    }
}
