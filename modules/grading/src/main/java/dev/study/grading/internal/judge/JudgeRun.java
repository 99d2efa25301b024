package dev.study.grading.internal.judge;

import dev.study.core.Control;
import dev.study.core.Goal;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.dataset.ScenarioFile;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.ShellQuoting;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.series.EarlierResults;
import dev.study.core.internal.series.OutageWatch;
import dev.study.core.internal.series.ReplaySource;
import dev.study.core.internal.series.ResultLifecycle;
import dev.study.core.internal.series.TrialExecutor;
import dev.study.core.internal.storage.ResultFolder;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Limits;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.grading.JudgeCall;
import dev.study.grading.internal.store.JsonLinesFile;
import dev.study.spi.internal.Text;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Puts queries about a result to a panel, asking only what earlier judgings left unanswered. */
public final class JudgeRun {
    /** Plans the judges' study. */
    public interface Planning {
        StudyPlan plan(StudyDeclaration study, DriverKind judges, ScenarioFile queries);
    }

    /** Hands over each query under an id that is the same in a replay of the result. */
    interface Queries {
        void each(BiConsumer<String, JudgeQuery> taker);
    }

    private final Result result;
    private final JudgePanel panel;
    private final Planning planning;
    private final boolean live;
    private final Control control;
    private @Nullable StudyException shortfall;

    /** With {@code live}, the judges are called even about a result that was replayed offline. */
    public JudgeRun(Result result, JudgePanel panel, Planning planning, boolean live, Control control) {
        this.result = result;
        this.panel = panel;
        this.planning = planning;
        this.live = live;
        this.control = control;
    }

    /** Why {@link #askEach} left some questions unanswered that asking again might settle, if it did. */
    public Optional<StudyException> shortfall() {
        return Optional.ofNullable(shortfall);
    }

    Result result() {
        return result;
    }

    /** Names a trial as a replay finds its counterpart. It is never shown to a judge. */
    String id(TrialId trial, String about) {
        String arm = result.manifest().definition().arms().get(trial.arm() - 1).name();
        return Json.string(List.of(trial.repetition(), result.scenario(trial).id(), arm, about));
    }

    /** Gives {@code reader} the answers, whose queries are numbered from 1. Gives nothing when it was interrupted. */
    <T> Optional<T> ask(String kind, Queries queries, Function<PanelAnswers, T> reader) {
        Closeable lock = lock();
        Path spool = result.scratch().resolve("queries.jsonl");
        try (lock) {
            Files.deleteIfExists(spool);
            StudyDeclaration study = panel.study(kind, write(queries, spool), result.provisional());
            try (var scenarios = new ScenarioFile(spool)) {
                StudyPlan plan = planning.plan(study, panel.kind(), scenarios);
                if (!resumed(plan)) {
                    begin(plan);
                }
                try (var judgings = new StoredJudgings(result.path())) {
                    var answers = new PanelAnswers(judgings.attemptsAt(plan), judgings.atLooks(plan));
                    return answers.last().sealed() ? Optional.of(reader.apply(answers)) : Optional.empty();
                }
            } finally {
                Files.delete(spool);
            }
        } catch (StudyException stopped) {
            // A judging is not resumed by its folder, but by asking the same again.
            throw stopped.getCause() instanceof OutageWatch.OutOfPatienceException outage
                    ? OutageWatch.stopped(
                            Text.reason(outage),
                            kind.equals(PacketJudging.KIND)
                                    ? "study judge "
                                            + ShellQuoting.path(result.path().toString())
                                    : "the same command")
                    : stopped;
        } catch (IOException | UncheckedIOException e) {
            throw StudyException.custody("cannot store a judging in " + result.path() + ": " + Text.reason(e));
        }
    }

    /**
     * Asks a panel of one about each of these, which belongs to a trial, and adds the requests to {@code calls}. The
     * trials have been paid for, so a provider that cannot start only leaves the opinions empty.
     */
    <K> Function<K, JudgeOpinion> askEach(
            String kind, Map<K, TrialId> wanted, Function<K, JudgeQuery> query, List<JudgeCall> calls) {
        List<K> asked = List.copyOf(wanted.keySet());
        List<TrialId> trials = List.copyOf(wanted.values());
        Map<K, JudgeOpinion> opinions = new HashMap<>();
        try {
            if (!asked.isEmpty()) {
                ask(kind, taker -> asked.forEach(one -> taker.accept(Json.digest(one), query.apply(one))), answers -> {
                    for (int i = 0; i < asked.size(); i++) {
                        opinions.put(
                                asked.get(i),
                                answers.of(i + 1).values().iterator().next());
                    }
                    answers.forEachCall(
                            Set.of(), (number, call) -> calls.add(new JudgeCall(trials.get(number - 1), call)));
                    shortfall = answers.shortfall(
                                    kind.equals(AnswerReading.KIND) ? "the reader" : "the embedding model", "grade")
                            .orElse(null);
                    return opinions;
                });
            }
        } catch (StudyException refused) {
            if (refused.code() == StudyException.Code.CUSTODY) {
                throw refused;
            }
            shortfall = refused;
            return one -> JudgeOpinion.none("it could not be asked: " + refused.getMessage());
        }
        return one -> opinions.getOrDefault(one, JudgeOpinion.none("it has not been asked"));
    }

    private Closeable lock() {
        var folder = new ResultFolder(result.path());
        try {
            return folder.lockUnlessHeld();
        } catch (IOException e) {
            throw folder.unwritable(e);
        }
    }

    /** Gives a digest of the judges' names and the queries that does not depend on their order. */
    private String write(Queries queries, Path spool) throws IOException {
        List<String> digests = new ArrayList<>();
        try (var lines = new JsonLinesFile(spool)) {
            queries.each((id, query) -> {
                digests.add(Json.digest(List.of(id, query)));
                lines.add(new ScenarioFile.Line(
                        digests.size(), 1, id, null, List.of(new Goal("judge", Json.of(query))), Json.object()));
            });
        }
        Collections.sort(digests);
        return Json.digest(List.of(panel.names(), digests));
    }

    /**
     * Carries on with an interrupted judging. One whose budget has changed since is closed, and its answers are reused.
     */
    private boolean resumed(StudyPlan plan) {
        try (var judgings = new StoredJudgings(result.path())) {
            Result open = judgings.attemptsAt(plan).stream()
                    .filter(judging -> !judging.sealed())
                    .findAny()
                    .orElse(null);
            if (open == null) {
                return false;
            }
            StudyPlan funded = underRemainingBudget(plan, judgings, open);
            if (!funded.fingerprint().equals(open.manifest().fingerprint())) {
                ResultLifecycle.close(open);
                return false;
            }
            panel.recall(open);
            withReusableAnswers(
                    plan,
                    judgings,
                    sources -> ResultLifecycle.resume(funded, open, sources, control, TrialExecutor.LOCAL, null));
            return true;
        }
    }

    private void begin(StudyPlan plan) {
        try (var judgings = new StoredJudgings(result.path())) {
            List<Result> attempts = judgings.attemptsAt(plan);
            if (attempts.isEmpty() || new PanelAnswers(attempts, List.of()).incompleteUnder(plan)) {
                StudyPlan funded = underRemainingBudget(plan, judgings, null);
                withReusableAnswers(
                        plan,
                        judgings,
                        sources -> ResultLifecycle.execute(
                                funded, Map.of(), id -> judgings.next(), sources, control, TrialExecutor.LOCAL, null));
            }
        }
    }

    /** Finds the answers that need not be paid for: in this result, or in the one that it replayed or reused. */
    private void withReusableAnswers(StudyPlan plan, StoredJudgings own, Consumer<EarlierResults> run) {
        Manifest.Replay replay = result.manifest().replay();
        boolean offline = replay != null && replay.offline() && !live;
        Optional<Result> here = own.attemptsAt(plan).stream()
                .filter(Result::sealed)
                .reduce((earlier, later) -> later)
                .or(() -> own.nearest(plan));
        if (here.isPresent() && !offline && own.atLooks(plan).isEmpty()) {
            run.accept(new EarlierResults(null, here.get(), null));
            return;
        }
        Path source = result.place("replay").or(() -> result.place("reuse")).orElse(result.path());
        try (var theirs = new StoredJudgings(source)) {
            Result there = theirs.nearest(plan).orElse(null);
            if (offline && there == null) {
                throw StudyException.evidence("this result is an offline replay, and " + source
                        + " holds no judging to replay\n  fix: run study judge "
                        + ShellQuoting.path(source.toString())
                        + " first, or call the judges with --offline false");
            }
            // A look has asked about only some of the trials, and the other result may have the answers for more.
            run.accept(
                    there != null && (offline || (here.isPresent() && !source.equals(result.path())))
                            ? new EarlierResults(new ReplaySource(there, Map.of(), offline), here.orElse(null), null)
                            : new EarlierResults(null, here.orElse(there), null));
        }
    }

    /** The plan under what is left of its limits, without counting the judging that is being {@code resumed}. */
    private StudyPlan underRemainingBudget(StudyPlan plan, StoredJudgings judgings, @Nullable Result resumed) {
        UnaryOperator<List<Result>> others = results ->
                results.stream().filter(other -> !other.equals(resumed)).toList();
        List<Result> tries = others.apply(judgings.charged(plan));
        List<Result> atLooks = judgings.atLooks(plan);
        Bounds bounds = plan.bounds();
        // The reader and the judges share judging.bounds.
        List<Result> sharing = others.apply(judgings.all()).stream()
                .filter(judging -> tries.contains(judging)
                        || atLooks.contains(judging)
                        || (!plan.definition().name().equals(AnswerReading.KIND)
                                && judging.manifest().definition().name().equals(AnswerReading.KIND)))
                .toList();
        Limits left = bounds.series()
                .minus(GradingBudget.spent(tries))
                .within(panel.budget().left(result, others.apply(judgings.all()), sharing));
        return plan.under(new Bounds(bounds.request(), bounds.goal(), bounds.trial(), left));
    }
}
