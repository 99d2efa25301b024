package dev.study.cli.viewer;

import dev.study.core.StudyException;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.result.Result;
import dev.study.grading.Grading;
import dev.study.grading.internal.StoredRubric;
import dev.study.grading.internal.label.Label;
import dev.study.grading.internal.label.StandingLabels;
import dev.study.report.internal.HtmlPage;
import dev.study.spi.internal.Text;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A result's gradings, each verified, and what tells them apart. The one to show by default comes first. */
final class GradingList {
    private final Result result;
    private final Map<String, Grading> byId = new LinkedHashMap<>();
    private final Map<String, Boolean> own = new HashMap<>();
    private final Map<String, Map<String, Labeller>> labellers = new HashMap<>();
    private final Set<String> parents;

    private record Labeller(String name, boolean human, int labels) {}

    GradingList(Result result) {
        this.result = result;
        List<Grading> all = !result.sealed()
                ? List.of()
                : Grading.list(result).stream()
                        .map(id -> Grading.open(result, id))
                        .toList();
        parents = all.stream().flatMap(each -> each.parent().stream()).collect(Collectors.toSet());
        all.forEach(grading -> own.put(grading.id(), new StoredRubric(grading).declaredBy(result)));
        // Copying a result loses its times, and then the end of a chain of labels still comes first.
        all.stream()
                .sorted(Comparator.comparing((Grading each) -> !isOwn(each))
                        .thenComparing(each -> parents.contains(each.id()))
                        .thenComparing(GradingList::made, Comparator.reverseOrder()))
                .forEach(each -> byId.put(each.id(), each));
    }

    List<Grading> all() {
        return List.copyOf(byId.values());
    }

    /** The grading with that id or, for an empty id, the default if there is any. */
    Optional<Grading> find(String id) {
        if (!id.isEmpty() && !byId.containsKey(id)) {
            throw StudyException.config(result.path() + " has no grading " + Text.quote(id));
        }
        return id.isEmpty() ? byId.values().stream().findFirst() : Optional.ofNullable(byId.get(id));
    }

    Grading require(String id) {
        return find(id).orElseThrow(() -> StudyException.config(result.path()
                + " has not been graded\n  fix: study grade "
                + ShellQuoting.path(result.path().toString())));
    }

    /** The newest end of a chain of labels that begins at a grading; with no such chain, the grading itself. */
    Grading latestFrom(Grading start) {
        return byId.values().stream()
                .filter(end -> lineage(end).contains(start.id()))
                .findFirst()
                .orElse(start);
    }

    /** The ids of a grading and of those that it was made from. */
    Set<String> lineage(Grading end) {
        return Stream.iterate(
                        end,
                        Objects::nonNull,
                        each -> each.parent().map(byId::get).orElse(null))
                .map(Grading::id)
                .collect(Collectors.toSet());
    }

    private boolean isOwn(Grading grading) {
        return own.getOrDefault(grading.id(), false);
    }

    private static Instant made(Grading grading) {
        return Instant.ofEpochMilli(grading.path().toFile().lastModified());
    }

    String date(Grading grading) {
        return HtmlPage.minute(made(grading).toString());
    }

    static String rubric(Result result, Grading grading) {
        var rubric = new StoredRubric(grading);
        String version = rubric.version().map(given -> ", version " + given).orElse("");
        return (rubric.declaredBy(result) ? "the study's own rubric" : "another rubric") + version + " ("
                + Text.shorten(String.join(", ", grading.criteria()), 60) + ")";
    }

    /** Such as "ann (12), openai/gpt-5 (40)". */
    String labels(Grading grading) {
        return labellers(grading).values().stream()
                .map(each -> each.name() + " (" + each.labels() + ")")
                .collect(Collectors.joining(", "));
    }

    String describe(Grading grading) {
        String labels = labels(grading);
        return rubric(result, grading) + (labels.isEmpty() ? "" : ", with labels by " + labels) + ", " + date(grading);
    }

    boolean hasModelLabels(Grading grading) {
        return labellers(grading).values().stream().anyMatch(each -> !each.human());
    }

    /** What a reader of this grading would otherwise miss. */
    List<String> notices(Grading shown) {
        List<Grading> ends = byId.values().stream()
                .filter(each -> !parents.contains(each.id()))
                .toList();
        String absent = ends.stream()
                .filter(each -> each.packet().equals(shown.packet()))
                .flatMap(each -> labellers(each).entrySet().stream())
                .filter(entry -> !labellers(shown).containsKey(entry.getKey()))
                .map(entry -> entry.getValue().name())
                .distinct()
                .collect(Collectors.joining(", "));
        boolean regraded = isOwn(shown)
                && ends.stream().anyMatch(each -> !isOwn(each) && made(each).isAfter(made(shown)));
        return Stream.of(
                        absent.isEmpty()
                                ? ""
                                : "Labels by " + absent + " are in another grading, and do not count here.",
                        regraded ? "There is a later grading by another rubric." : "")
                .filter(notice -> !notice.isEmpty())
                .toList();
    }

    private Map<String, Labeller> labellers(Grading grading) {
        return labellers.computeIfAbsent(
                grading.id(),
                id -> new StandingLabels(grading.path())
                        .all()
                        .collect(Collectors.toMap(
                                label -> StandingLabels.person(label.labeler()),
                                label -> new Labeller(
                                        label.labeler(), label.method().equals(Label.HUMAN), 1),
                                (one, other) -> new Labeller(one.name(), one.human(), one.labels() + other.labels()),
                                TreeMap::new)));
    }
}
