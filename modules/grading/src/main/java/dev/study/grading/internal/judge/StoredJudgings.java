package dev.study.grading.internal.judge;

import dev.study.core.StudyException;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.meter.Amount;
import dev.study.core.result.Call;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The stored runs of model judges (judgings) about one result. Each is a result of its own in {@code judgings/}, with
 * the judges as its arms and the queries as its scenarios, so it is metered, recorded, sealed, resumed and replayed as
 * any study is.
 */
final class StoredJudgings implements AutoCloseable {
    /** The question of a judging that was made for a look. */
    static final String AT_LOOK = "May the run stop?";

    private final Path folder;
    private final List<Result> all = new ArrayList<>();
    private int highest;

    StoredJudgings(Path result) {
        folder = result.resolve("judgings");
        if (!Files.isDirectory(folder)) {
            return;
        }
        try (Stream<Path> children = Files.list(folder)) {
            for (Path child : children.sorted().toList()) {
                String name = child.getFileName().toString();
                if (name.matches("\\d{6}")) {
                    highest = Integer.parseInt(name);
                    // One that was cut off before its manifest has sent nothing.
                    if (Files.exists(new ResultFolder(child).manifest())) {
                        all.add(Result.openAsItIs(child));
                    }
                }
            }
        } catch (IOException e) {
            close();
            throw StudyException.custody("cannot read " + folder + ": " + Text.reason(e));
        }
    }

    /** The oldest first. */
    List<Result> all() {
        return all;
    }

    Path next() {
        return folder.resolve(String.format(Locale.ROOT, "%06d", highest + 1));
    }

    /** Those in which the same judges were asked the same, the oldest first. */
    List<Result> attemptsAt(StudyPlan plan) {
        return charged(plan).stream()
                .filter(judging -> !Files.exists(new ResultFolder(judging.path()).spoiled()))
                .toList();
    }

    /** The same, and those that a moved pin spoiled: their answers are worthless, but they were paid for. */
    List<Result> charged(StudyPlan plan) {
        return all.stream()
                .filter(judging -> Stream.of("agent", "provider", "fixtures")
                        .allMatch(part -> Objects.equals(
                                judging.manifest().identity().get(part),
                                plan.identity().get(part))))
                .toList();
    }

    /** Those in which the same judges answered for a look. Each has copied the answers of the one before. */
    List<Result> atLooks(StudyPlan plan) {
        return all.stream()
                .filter(judging ->
                        AT_LOOK.equals(judging.manifest().definition().question())
                                && judging.manifest()
                                        .definition()
                                        .name()
                                        .equals(plan.definition().name())
                                && Objects.equals(
                                        judging.manifest().identity().get("agent"),
                                        plan.identity().get("agent")))
                .toList();
    }

    /** The sealed one most likely to hold a plan's answers: the latest of the same queries, else of the same kind. */
    Optional<Result> nearest(StudyPlan plan) {
        Manifest.Definition wanted = plan.definition();
        return all.stream()
                .filter(judging -> judging.sealed()
                        && judging.manifest().definition().name().equals(wanted.name()))
                .max(Comparator.comparing((Result judging) ->
                                Objects.equals(judging.manifest().definition().version(), wanted.version()))
                        .thenComparing(Result::path));
    }

    /** What the meters of these results counted. */
    static Amount spent(List<Result> results) {
        return results.stream()
                .flatMap(result -> result.trials().stream().map(result::history))
                .flatMap(history -> history.distinctCalls().stream())
                .filter(call -> call.admission().source().chargesSeries())
                .map(Call::charged)
                .reduce(Amount.ZERO, Amount::plus);
    }

    @Override
    public void close() {
        all.forEach(Result::close);
    }
}
