package dev.study.grading.internal.assertion;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.grading.internal.parsing.OutputParser;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The assertion {@code tool}: the trace has so many calls of a tool or, given a list, these calls in this order. */
final class ToolCallGrader implements Grader {
    static final String UNSEEN = "the arm may have made calls that Study could not see";

    private record ExpectedCall(
            ExpectedValue<String> name,
            @Nullable FieldTemplate arguments,
            @Nullable Boolean success) {
        static ExpectedCall read(Node holder, String nameKey, AssertionReader context) {
            return new ExpectedCall(
                    TraceGraders.name(nameKey.isEmpty() ? holder : holder.get(nameKey), context),
                    holder.has("arguments") ? context.template(holder.get("arguments")) : null,
                    holder.has("success") ? holder.get("success").flag(true) : null);
        }

        Predicate<JsonNode> test(JsonNode row) {
            String wanted = name.get(row);
            ExpectedJson key = arguments == null ? null : ExpectedJson.of(arguments, row);
            return call -> call.path("name").asString("").equals(wanted)
                    && (key == null || key.foundIn(OutputParser.json(call.path("arguments"))))
                    && (success == null
                            || resultUnseen(call)
                            || call.path("success").booleanValue() == success);
        }

        /** An agent may end without sending a tool's result back to the model. */
        boolean resultUnseen(JsonNode call) {
            return success != null && !call.path("success").isBoolean();
        }

        String describe(JsonNode row) {
            return Text.quote(name.get(row))
                    + (arguments == null ? "" : " with " + JsonGraders.show(arguments.render(row)))
                    + (success == null ? "" : success ? " that succeeded" : " that failed");
        }
    }

    private final List<ExpectedCall> calls = new ArrayList<>();
    private final boolean ordered;
    private final ExpectedMatchCount count;

    ToolCallGrader(Node written, AssertionReader context) {
        context.method("trace");
        Node assertion = context.flattened(written, "tool", "name");
        Node tool = assertion.get("tool");
        ordered = tool.json().isArray();
        count = ExpectedMatchCount.read(assertion.get("count"));
        if (!ordered) {
            calls.add(ExpectedCall.read(assertion, "tool", context));
            return;
        }
        if (tool.items().isEmpty()) {
            tool.problem("the list of calls is empty, so any trace would match", "name at least one tool");
        }
        Stream.of("arguments", "success", "count")
                .map(assertion::get)
                .filter(Node::present)
                .forEach(option -> option.problem(
                        Text.quote(option.name()) + " cannot stand beside a list of calls",
                        "write a call in the list as {name, arguments, success}"));
        for (Node item : tool.items()) {
            boolean mapping = item.json().isObject();
            if (mapping || !item.present()) {
                item.only("name", "arguments", "success").required("name", "search");
            }
            calls.add(ExpectedCall.read(item, mapping ? "name" : "", context));
        }
    }

    @Override
    public Finding grade(GraderInput subject) {
        return ordered ? inOrder(subject) : counted(subject, calls.get(0));
    }

    private Finding counted(GraderInput subject, ExpectedCall wanted) {
        Predicate<JsonNode> test = wanted.test(subject.row());
        List<String> matches = new ArrayList<>();
        long undecided = 0;
        for (int index : TraceGraders.rows(subject, "tool")) {
            JsonNode call = subject.trial().evidence().get(index).value();
            if (test.test(call) && wanted.resultUnseen(call)) {
                undecided++;
            } else if (test.test(call)) {
                matches.add(subject.reference("evidence", index));
            }
        }
        String what = "of the call " + wanted.describe(subject.row());
        return subject.unseen()
                ? count.judge(what, matches, Long.MAX_VALUE, UNSEEN)
                : count.judge(what, matches, undecided, "a call's result was not seen");
    }

    private Finding inOrder(GraderInput subject) {
        String expected = "expected the calls "
                + calls.stream().map(call -> call.describe(subject.row())).collect(Collectors.joining(", then "));
        List<String> found = sequence(subject, false);
        if (found.size() == calls.size()) {
            return Finding.of(true, expected + ", and found them").citing(found);
        }
        String reason = expected + ", found "
                + (found.isEmpty() ? "not even the first" : "only the first " + found.size() + " in that order");
        if (subject.unseen()) {
            return Finding.unknown(reason + ", but " + UNSEEN).citing(found);
        }
        boolean possible = sequence(subject, true).size() == calls.size();
        return (possible ? Finding.unknown(reason + ", but a call's result was not seen") : Finding.of(false, reason))
                .citing(found);
    }

    /** The rows of the longest start of the wanted calls. Other calls may come between them. */
    private List<String> sequence(GraderInput subject, boolean hopeful) {
        List<Predicate<JsonNode>> tests =
                calls.stream().map(call -> call.test(subject.row())).toList();
        List<String> found = new ArrayList<>();
        for (int index : TraceGraders.rows(subject, "tool")) {
            JsonNode call = subject.trial().evidence().get(index).value();
            int next = found.size();
            if (next < calls.size()
                    && tests.get(next).test(call)
                    && (hopeful || !calls.get(next).resultUnseen(call))) {
                found.add(subject.reference("evidence", index));
            }
        }
        return found;
    }
}
