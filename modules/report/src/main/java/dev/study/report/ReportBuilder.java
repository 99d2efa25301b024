package dev.study.report;

import dev.study.core.Attempt;
import dev.study.core.TrialId;
import dev.study.core.result.Manifest;
import dev.study.core.result.Stages;
import dev.study.core.result.Until;
import dev.study.grading.Gate;
import dev.study.grading.JudgeCall;
import dev.study.grading.Judgment;
import dev.study.grading.Labelled;
import dev.study.grading.Verdict;
import dev.study.report.internal.stats.PassAtK;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Adds up a result's trials, and after them their judgments, into a report. It does no I/O. */
final class ReportBuilder {
    private final Manifest manifest;
    private final Manifest.Definition definition;
    private final String path;
    private final ReportingRules rules;
    private final List<String> arms;
    private final @Nullable String reuseCommand;
    private final StagedArms staged;
    private final ScoreBreakdown breakdown;
    private final GateEvaluator gates;
    private final LabelAgreementTally labels;
    private final UsageTally usage;
    private final FaultTally trials;
    private final FaultTally goals;
    private final Map<Unknowns.Kind, UnknownGroup> unknowns = new EnumMap<>(Unknowns.Kind.class);
    private final Map<String, Provenance.Reuse> reused = new LinkedHashMap<>();
    private long diverged;
    private long labelsNotBlind;

    // One bit for each trial, at its place().
    private final BitSet unfinished = new BitSet();
    private final BitSet failed = new BitSet();
    private final BitSet notAchieved = new BitSet();
    private final BitSet missed = new BitSet();

    private record UnknownGroup(Judgment first, ArmCounts counts) {}

    ReportBuilder(
            Manifest manifest,
            Stages stages,
            String path,
            String rerun,
            List<String> criteria,
            List<Gate> gates,
            ReportingRules rules) {
        this.rules = rules;
        this.manifest = manifest;
        this.definition = manifest.definition();
        this.path = path;
        this.arms = definition.arms().stream().map(Manifest.Arm::name).toList();
        this.reuseCommand = manifest.imported() != null ? null : rerun;
        this.staged = new StagedArms(arms, stages, definition.until(), rules);
        this.breakdown = new ScoreBreakdown(staged, definition.scenarios(), criteria, reuseCommand, rules);
        this.gates = new GateEvaluator(gates, staged, rules);
        this.labels = new LabelAgreementTally(arms);
        this.usage = new UsageTally(arms, manifest.imported() != null);
        this.trials = new FaultTally(arms);
        this.goals = new FaultTally(arms);
    }

    void add(TrialSummary trial) {
        TrialId id = trial.id();
        breakdown.place(id.scenario(), trial.cluster());
        usage.add(trial);
        trials.add(id, trial.ending());
        for (TrialSummary.Ending goal : trial.goals()) {
            goals.add(id, goal);
        }
        if (!trial.completed()) {
            (trial.failedByItself() ? failed : unfinished).set(place(id));
        }
        if (trial.diverged()) {
            diverged++;
        }
        Attempt.Origin origin = trial.reused();
        if (origin != null) {
            reused.merge(
                    origin.result(),
                    new Provenance.Reuse(origin.result(), origin.created(), 1),
                    (seen, one) -> new Provenance.Reuse(seen.result(), seen.created(), seen.trials() + 1));
        }
    }

    void slice(int scenario, String column, JsonNode row) {
        breakdown.slices().place(scenario, column, row);
    }

    /** All the judgments of one trial. */
    void add(List<Judgment> judgments) {
        int place = place(judgments.get(0).trial());
        judgments.forEach(judgment -> add(judgment, place));
        for (ScoredOutcome mark : ScoredOutcome.ofTrial(judgments, rules)) {
            breakdown.addToWhole(mark, unfinished.get(place));
            gates.addToWhole(mark);
        }
    }

    private void add(Judgment judgment, int place) {
        breakdown.add(judgment, unfinished.get(place));
        gates.add(judgment);
        if (judgment.verdict() != Verdict.ACHIEVED && !rules.measures().contains(judgment.criterion())) {
            notAchieved.set(place);
        }
        if (judgment.verdict() == Verdict.UNSUCCESSFUL) {
            missed.set(place);
        }
        if (judgment.verdict() == Verdict.UNKNOWN) {
            unknowns.computeIfAbsent(
                            whyUnknown(judgment, place), kind -> new UnknownGroup(judgment, new ArmCounts(arms)))
                    .counts()
                    .add(judgment.trial());
        }
    }

    void add(Labelled labelled) {
        labels.add(labelled, rules.measures().contains(labelled.criterion()));
    }

    void labelsNotBlind(long count) {
        labelsNotBlind = count;
    }

    void add(JudgeCall call) {
        usage.add(call);
    }

    private Unknowns.Kind whyUnknown(Judgment judgment, int place) {
        if (unfinished.get(place)) {
            return Unknowns.Kind.UNFINISHED;
        }
        if (failed.get(place)) {
            return Unknowns.Kind.FAILED;
        }
        return judgment.method().equals("semantic") ? Unknowns.Kind.UNLABELLED : Unknowns.Kind.UNGRADED;
    }

    private int place(TrialId trial) {
        return ((trial.repetition() - 1) * definition.scenarios() + trial.scenario() - 1) * arms.size()
                + trial.arm()
                - 1;
    }

    Report report(String grading, boolean randomHumanSample, @Nullable PairedResults baseline) {
        Manifest.Replay replay = manifest.replay();
        List<Score> scores = staged.scores(breakdown.whole());
        List<Comparison> comparisons =
                staged.comparisons(List.of(breakdown.whole()), reuseCommand).get(0);
        Until until = definition.until();
        StagedRanking ranking = until == null ? null : new StagedRanking(scores, comparisons);
        return new Report(
                manifest.id(),
                path,
                grading,
                definition.name(),
                rules.scoring(),
                rules.headline(),
                scores,
                ranking == null ? breakdown.whole().comparableArms(null).ranking(comparisons) : ranking.ranks(),
                comparisons,
                FactorEffects.of(definition.arms(), breakdown.whole(), staged, reuseCommand),
                gates.results(breakdown, baseline),
                baseline == null ? null : baseline.overlap(),
                breakdown.metrics(),
                breakdown.slices().slices(staged, reuseCommand),
                rules.headline() == null ? repetitions() : List.of(),
                labels.agreement(),
                labels.judged(breakdown.judgments(), staged, randomHumanSample),
                unknowns(),
                usage.rows(),
                new Operations(trials.counts(), goals.counts()),
                new Provenance(
                        definition.scenarios(),
                        definition.repetitions(),
                        definition.limit(),
                        replay == null ? null : replay.result(),
                        List.copyOf(reused.values()),
                        diverged,
                        labelsNotBlind,
                        openNetworks(definition),
                        definition.arms().stream()
                                .filter(arm -> arm.driver().path("container").has("sharedVerifier"))
                                .map(Manifest.Arm::name)
                                .toList(),
                        manifest.imported()),
                until == null || ranking == null ? null : earlyStop(until, ranking.best()));
    }

    private EarlyStop earlyStop(Until until, @Nullable String best) {
        int planned = definition.schedule().size();
        Operations.Counts needed = trials.counts();
        return new EarlyStop(
                until.rule(),
                until.margin() == null ? null : until.margin().doubleValue(),
                planned,
                (int) needed.executed(),
                (int) (planned - needed.executed() - needed.unexecuted()),
                best,
                staged.stages().taken());
    }

    private static List<Provenance.OpenNetwork> openNetworks(Manifest.Definition definition) {
        List<Provenance.OpenNetwork> open = new ArrayList<>();
        for (Manifest.Arm arm : definition.arms()) {
            JsonNode container = arm.driver().path("container");
            if (container.path("network").asString("").equals("open")) {
                open.add(new Provenance.OpenNetwork(arm.name(), "agent"));
            }
            if (container.has("verifierNetwork")) {
                open.add(new Provenance.OpenNetwork(arm.name(), "verifier"));
            }
        }
        return open;
    }

    private List<Repetition> repetitions() {
        int[][] sure = passes(notAchieved);
        int[][] possible = passes(missed);
        List<Repetition> rows = new ArrayList<>();
        for (int arm = 0; arm < arms.size(); arm++) {
            List<PassAtK> upper = PassAtK.of(definition.repetitions(), possible[arm]);
            for (PassAtK least : PassAtK.of(definition.repetitions(), sure[arm])) {
                PassAtK most = upper.get(least.k() - 1);
                rows.add(new Repetition(
                        arms.get(arm), least.k(), least.passAny(), least.passAll(), most.passAny(), most.passAll()));
            }
        }
        return List.copyOf(rows);
    }

    /** By arm and scenario that it ran, how many trials are not among these. */
    private int[][] passes(BitSet failing) {
        int[][] passes = new int[arms.size()][definition.scenarios()];
        for (int[] ofArm : passes) {
            Arrays.fill(ofArm, definition.repetitions());
        }
        failing.stream().forEach(place -> passes[place % arms.size()][place / arms.size() % definition.scenarios()]--);
        Arrays.setAll(
                passes,
                arm -> IntStream.rangeClosed(1, definition.scenarios())
                        .filter(scenario -> staged.stages().stageOf(scenario) <= staged.lastStage(arm))
                        .map(scenario -> passes[arm][scenario - 1])
                        .toArray());
        return passes;
    }

    private List<Unknowns> unknowns() {
        List<Unknowns> rows = new ArrayList<>();
        unknowns.forEach((kind, group) -> rows.add(new Unknowns(
                kind,
                group.counts().total(),
                group.counts().byName(),
                group.first().trial(),
                group.first().criterion(),
                MessageExcerpt.of(group.first().reason()),
                kind == Unknowns.Kind.UNFINISHED ? reuseCommand : null)));
        return List.copyOf(rows);
    }
}
