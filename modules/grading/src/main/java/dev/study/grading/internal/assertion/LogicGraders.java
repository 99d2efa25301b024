package dev.study.grading.internal.assertion;

import dev.study.grading.Verdict;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The assertions {@code all}, {@code any} and {@code not}, in three-valued logic: an unknown part matters only if it
 * could decide.
 */
final class LogicGraders {
    private LogicGraders() {}

    static Grader all(Node assertion, AssertionReader context) {
        return combine(assertion.get("all"), context, Verdict.UNSUCCESSFUL);
    }

    static Grader any(Node assertion, AssertionReader context) {
        return combine(assertion.get("any"), context, Verdict.ACHIEVED);
    }

    static Grader not(Node assertion, AssertionReader context) {
        Grader inner = context.read(assertion.get("not"));
        return subject -> {
            Finding finding = inner.grade(subject);
            LabelQuestion open = finding.open();
            return new Finding(
                    opposite(finding.verdict()),
                    "not (" + finding.reason() + ")",
                    finding.references(),
                    null,
                    open == null ? null : open.through(LogicGraders::opposite),
                    finding.output());
        };
    }

    private static Grader combine(Node list, AssertionReader context, Verdict decisive) {
        List<Grader> parts = list.items().stream().map(context::read).toList();
        if (list.json().isArray() && parts.isEmpty()) {
            list.problem(
                    Text.quote(list.name()) + " is empty, so every output would get the same verdict",
                    "list at least one assertion");
        }
        return subject -> combine(parts, part -> Grader.safely(part, subject), decisive);
    }

    /** The first finding with the {@code decisive} verdict; else the unknown ones; else all together. */
    static <T> Finding combine(List<T> parts, Function<T, Finding> judge, Verdict decisive) {
        List<Finding> findings = new ArrayList<>();
        var output = new StringBuilder();
        for (T part : parts) {
            Finding finding = judge.apply(part);
            output.append(finding.output());
            if (finding.verdict() == decisive) {
                return new Finding(decisive, finding.reason(), finding.references(), null, null, output.toString());
            }
            findings.add(finding);
        }
        List<Finding> unknown = findings.stream()
                .filter(finding -> finding.verdict() == Verdict.UNKNOWN)
                .toList();
        List<Finding> shown = unknown.isEmpty() ? findings : unknown;
        return new Finding(
                unknown.isEmpty() ? opposite(decisive) : Verdict.UNKNOWN,
                shown.stream().map(Finding::reason).collect(Collectors.joining("; ")),
                shown.stream()
                        .flatMap(finding -> finding.references().stream())
                        .distinct()
                        .toList(),
                null,
                unknown.stream()
                        .map(Finding::open)
                        .filter(Objects::nonNull)
                        .findFirst()
                        // Beside another unknown part, only the decisive answer settles anything.
                        .map(open -> open.through(
                                verdict -> verdict == decisive || unknown.size() == 1 ? verdict : Verdict.UNKNOWN))
                        .orElse(null),
                output.toString());
    }

    private static Verdict opposite(Verdict verdict) {
        return switch (verdict) {
            case ACHIEVED -> Verdict.UNSUCCESSFUL;
            case UNSUCCESSFUL -> Verdict.ACHIEVED;
            case UNKNOWN, MEASURED -> Verdict.UNKNOWN;
        };
    }
}
