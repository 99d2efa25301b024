package dev.study.report.internal;

import dev.study.core.Cause;
import dev.study.core.Role;
import dev.study.report.Consumption;
import dev.study.report.Operations;
import dev.study.report.Provenance;
import dev.study.report.Report;
import dev.study.report.Unknowns;
import dev.study.report.internal.DocumentSection.Note;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The parts of a report for people that say what was spent, what went wrong and where the trials came from. */
final class CostAndFailureSections {
    private CostAndFailureSections() {}

    static DocumentSection usage(Report report) {
        List<Consumption> metered =
                report.usage().stream().filter(row -> row.calls() > 0).toList();
        DocumentTable table = DocumentTable.of(metered)
                .text("arm", Consumption::arm)
                .textIf(row -> row.role() != Role.AGENT, "role", CostAndFailureSections::role)
                .count("calls", Consumption::calls)
                .countIfAny("resends", Consumption::resends)
                .countIfAny("replayed", Consumption::replayed)
                .countIfAny("reused", Consumption::reused)
                .figure("tokens", row -> row.unknown() == row.calls() ? "unknown" : NumberText.count(row.tokens()))
                .countIfAny("capped", Consumption::capped)
                .figure("cost", row -> cost(row, row.usd()))
                .figureIf(row -> row.reused() > 0, "reused cost", row -> cost(row, row.reusedUsd()))
                .figure(
                        "median",
                        row -> row.latency() == null
                                ? "-"
                                : NumberText.duration(row.latency().p50()))
                .figure(
                        "p95",
                        row -> row.latency() == null
                                ? "-"
                                : NumberText.duration(row.latency().p95()))
                .build();
        List<Note> notes = new ArrayList<>();
        for (Consumption row : report.usage()) {
            String who = row.role() == Role.AGENT ? row.arm() : row.arm() + " (" + role(row) + ")";
            remarks(row).forEach(remark -> notes.add(new Note(who + ": " + remark + ".")));
        }
        if (metered.stream().anyMatch(row -> row.reused() > 0)) {
            notes.add(new Note(
                    "This run had a new budget, of which the reused calls used nothing." + withReused(metered)));
        }
        return new DocumentSection("Usage", table, notes);
    }

    private static String role(Consumption row) {
        return row.role() == Role.JUDGE && !row.grading()
                ? "own judge"
                : row.role().toString();
    }

    /** Empty unless every call had a price. */
    private static String withReused(List<Consumption> rows) {
        List<@Nullable String> costs = new ArrayList<>();
        rows.forEach(row -> Collections.addAll(costs, row.usd(), row.reusedUsd()));
        BigDecimal all = BigDecimal.ZERO;
        for (String cost : costs) {
            if (cost == null) {
                return "";
            }
            all = all.add(new BigDecimal(cost));
        }
        String bound = rows.stream().anyMatch(row -> row.unknown() > 0) ? "up to " : "";
        return " With them, the cost comes to " + bound + NumberText.dollars(all) + ".";
    }

    private static String cost(Consumption row, @Nullable String dollars) {
        if (dollars == null) {
            return row.unmetered() > 0 ? "unknown" : "no price";
        }
        var usd = new BigDecimal(dollars);
        return (row.unknown() > 0 && usd.signum() > 0 ? "up to " : "") + NumberText.dollars(usd);
    }

    private static List<String> remarks(Consumption row) {
        List<String> remarks = new ArrayList<>();
        if (row.unmetered() > 0) {
            remarks.add(Text.count(row.unmetered(), "trial") + " unmetered, so any spending there is unknown");
        }
        if (row.unknown() > 0 && (row.charged() > 0 || row.unmetered() == 0)) {
            remarks.add("%s reported no usage; at their ceilings, %s were charged in all"
                    .formatted(Text.count(row.unknown(), "call"), Text.count(row.charged(), "token")));
        }
        if (row.overCeiling() > 0) {
            remarks.add(Text.count(row.overCeiling(), "call") + " used more tokens than had been reserved");
        }
        Consumption.Speed speed = row.speed();
        if (speed != null) {
            var parts = new StringJoiner(", ");
            if (speed.outputTokensPerSecond() != null) {
                parts.add("wrote " + NumberText.decimal(speed.outputTokensPerSecond()) + " tokens a second");
            }
            if (speed.inputTokensPerSecond() != null) {
                parts.add("read " + NumberText.decimal(speed.inputTokensPerSecond()) + " tokens a second");
            }
            if (speed.loadMillis() != null) {
                parts.add("spent " + NumberText.duration(speed.loadMillis()) + " loading the model");
            }
            remarks.add(parts.toString());
        }
        return remarks;
    }

    static DocumentSection provenance(Report report) {
        Provenance provenance = report.provenance();
        List<Note> notes = new ArrayList<>();
        if (provenance.imported() != null) {
            notes.add(new Note("This result was imported from the %s log %s (status: %s). Study did not run its trials."
                    .formatted(
                            provenance.imported().tool(),
                            Text.quote(provenance.imported().file()),
                            Text.line(provenance.imported().status()))));
        }
        for (Provenance.OpenNetwork open : provenance.openNetworks()) {
            notes.add(new Note(
                    "The network was open to the " + open.party() + " of arm " + Text.quote(open.arm()) + "."));
        }
        if (!provenance.sharedVerifiers().isEmpty()) {
            notes.add(
                    new Note(
                            "A verifier ran in the agent's own container (verify: shared), where an arm can forge its reward."));
        }
        if (provenance.limit() != null) {
            notes.add(new Note("The scenarios are a seeded sample (--limit " + provenance.limit() + ")."));
        }
        if (provenance.replay() != null) {
            notes.add(new Note("Replies were replayed from result " + provenance.replay() + "."));
        }
        for (Provenance.Reuse reuse : provenance.reused()) {
            notes.add(new Note("%s reused from result %s, created %s."
                    .formatted(Text.count(reuse.trials(), "trial"), reuse.result(), reuse.created())));
        }
        if (provenance.labelsNotBlind() > 0) {
            notes.add(new Note("Not blind: " + Text.count(provenance.labelsNotBlind(), "label")
                    + " named the trial, so the labeller could know its arm."));
        }
        if (provenance.diverged() > 0) {
            notes.add(new Note(Text.count(provenance.diverged(), "resumed trial")
                    + " diverged from what was asked before, and went on live."));
        }
        return new DocumentSection("About this run", DocumentTable.NONE, notes);
    }

    static DocumentSection faults(Report report) {
        List<Operations.Attribution> attributions = report.operations().trials().attributions();
        List<Note> notes = new ArrayList<>();
        Set<String> shown = new HashSet<>();
        for (Operations.Attribution group : attributions) {
            String what = "%s%s %s: %s%s%s."
                    .formatted(
                            Text.count(group.count(), "trial"),
                            byArm(report, group.arms()),
                            group.executed() ? "failed" : "never ran",
                            group.cause(),
                            group.role() == Role.AGENT
                                    ? ""
                                    : (group.role() == Role.EMBEDDING ? " in an " : " in a ") + group.role() + " call",
                            limits(group));
            // Trials that never ran carry the failure that ended the series, which has been quoted.
            boolean repeats = !shown.add(group.message()) && !group.executed();
            notes.add(new Note(what, repeats ? null : example(group.trial().toString(), group.message())));
        }
        return new DocumentSection("What went wrong", DocumentTable.NONE, notes);
    }

    private static String limits(Operations.Attribution group) {
        var limits = new StringJoiner(", ", ", at ", "").setEmptyValue("");
        group.stops().stream()
                .limit(3)
                .forEach(stop -> limits.add(stop.id() + (stop.max() == null ? "" : " (limit " + stop.max() + ")")));
        return limits + (group.stops().size() > 3 ? " and other limits" : "");
    }

    static DocumentSection unknowns(Report report) {
        List<Note> notes =
                report.unknowns().stream().map(group -> remedy(report, group)).toList();
        return new DocumentSection("Unknown judgments", DocumentTable.NONE, notes);
    }

    private static Note remedy(Report report, Unknowns group) {
        UnaryOperator<String> from =
                source -> NumberText.count(group.count()) + " from " + source + byArm(report, group.arms()) + ". ";
        String example = example(group.trial() + ", " + group.criterion(), group.reason());
        return switch (group.kind()) {
            case UNFINISHED ->
                group.command() == null
                        ? new Note(from.apply("unfinished trials")
                                + "Finish them in the tool that ran them, and import again.")
                        : new Note(
                                from.apply("unfinished trials")
                                        + "To run only those again, on a new budget of the series' full limits:",
                                group.command());
            case FAILED ->
                new Note(
                        from.apply("an arm's own failures")
                                + "Mend the cause and run again, or count them as misses in the rubric:",
                        failuresRule(report));
            case UNLABELLED -> new Note(from.apply("semantic criteria") + "Only labels decide them.", example);
            case UNGRADED ->
                new Note(from.apply("a grader that gave no verdict") + "Mend it and grade again.", example);
        };
    }

    private static String failuresRule(Report report) {
        return report.operations().trials().attributions().stream()
                .filter(Operations.Attribution::executed)
                .map(Operations.Attribution::cause)
                .filter(cause -> cause != Cause.INFRASTRUCTURE && cause != Cause.INTERRUPTED)
                .distinct()
                .map(cause -> cause + ": unsuccessful")
                .collect(Collectors.joining(", ", "failures: {", "}"));
    }

    private static String byArm(Report report, Map<String, Long> counts) {
        if (report.scores().size() == 1) {
            return "";
        }
        return counts.entrySet().stream()
                .map(arm -> counts.size() == 1 ? arm.getKey() : arm.getKey() + ": " + NumberText.count(arm.getValue()))
                .collect(Collectors.joining(", ", " (", ")"));
    }

    private static String example(String where, String message) {
        return where + ": " + message.strip().replaceAll("\\s*\\n\\s*", " | ");
    }
}
