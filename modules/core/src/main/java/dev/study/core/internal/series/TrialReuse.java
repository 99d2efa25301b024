package dev.study.core.internal.series;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Attempt;
import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.KeptFile;
import dev.study.core.Role;
import dev.study.core.Scenario;
import dev.study.core.Schedule;
import dev.study.core.Stop;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.plan.PlannedArm;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.plan.UnstoredValueDigests;
import dev.study.core.internal.storage.ExchangeWriter;
import dev.study.core.internal.storage.Journal;
import dev.study.core.internal.storage.JournalRowType;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Settlement;
import dev.study.core.meter.Source;
import dev.study.core.result.Call;
import dev.study.core.result.History;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies from an earlier result the trials that would be the same, if they completed or failed through their arm's own
 * fault. A trial that something else cut short runs again, and is offered the replies that it had got.
 */
final class TrialReuse {
    private final Result source;
    private final StudyPlan plan;

    /** Rows can be alike and so can arms, and each must keep a trial of its own: the one with its names, if it can. */
    private final Map<List<String>, Deque<TrialId>> byKey = new HashMap<>();

    private final Map<List<String>, TrialId> byNames = new HashMap<>();
    private final Map<List<String>, TrialId> cutShort = new HashMap<>();
    private final Set<TrialId> taken = new HashSet<>();
    /** By place in the schedule, the trial that stands in for it. Those that keep their names come first. */
    private final Map<Integer, TrialId> matches = new LinkedHashMap<>();

    private final Map<String, List<String>> sourceArms = new HashMap<>();

    TrialReuse(Result source, StudyPlan plan) {
        this.source = source;
        this.plan = plan;
        plan.arms().forEach(arm -> sourceArms.put(arm.name(), findDonors(arm)));
        for (TrialId id : source.trials()) {
            Attempt attempt = source.attempt(id).orElseThrow();
            if (canBeReused(attempt)) {
                byKey.computeIfAbsent(List.of(attempt.key(), arm(id)), key -> new ArrayDeque<>(1))
                        .add(id);
                byNames.put(List.of(attempt.key(), arm(id), source.scenario(id).id()), id);
            } else if (attempt.executed()) {
                cutShort.put(List.of(attempt.key(), arm(id), source.scenario(id).id()), id);
            }
        }
        match();
    }

    /** In a result that records, a trial without exchanges would be graded as one that called no model or tool. */
    static void check(Result source, StudyPlan plan) {
        if (plan.definition().record()
                && !source.recorded()
                && source.trials().stream()
                        .anyMatch(id -> !source.history(id).distinctCalls().isEmpty())) {
            throw StudyException.config(source.path()
                    + " was run with record: false, so its trials lack the recording that this study keeps"
                    + "\n  fix: set record: false here too, or run without --reuse");
        }
    }

    private boolean canBeReused(Attempt attempt) {
        Failure failure = attempt.failure();
        return failure == null || (source.trial(attempt.trial()).failedByItself() && !lifted(failure.stop()));
    }

    /** The allowance for recording is no part of a key, so a trial that it stopped runs again once it is larger. */
    private boolean lifted(@Nullable Stop stop) {
        return stop != null && plan.recordLimits().lifts(stop);
    }

    private String arm(TrialId ofSource) {
        return source.manifest().definition().arms().get(ofSource.arm() - 1).name();
    }

    /**
     * The source's arms whose trials may stand in for this arm's, its namesake first. A program or a service can be
     * told its arm's name, and may do something else under another, so it takes trials from its namesake alone.
     */
    private List<String> findDonors(PlannedArm arm) {
        if (programChanged(arm)) {
            return List.of();
        }
        Stream<String> others = arm.driver().knowsItsArm()
                ? Stream.empty()
                : source.manifest().definition().arms().stream().map(Manifest.Arm::name);
        return Stream.concat(Stream.of(arm.name()), others)
                .filter(donor -> UnstoredValueDigests.same(plan, arm, source.manifest(), donor))
                .toList();
    }

    /** A program of the system is no part of a key, but it may be the very agent. Its digest is among the host's facts. */
    private boolean programChanged(PlannedArm arm) {
        return arm.driver().host().entrySet().stream()
                .anyMatch(fact -> fact.getValue() instanceof String now
                        && Sha256.isDigest(now)
                        && source.manifest()
                                .host()
                                .path(fact.getKey())
                                .stringValueOpt()
                                .filter(was -> Sha256.isDigest(was) && !was.equals(now))
                                .isPresent());
    }

    private boolean mayTake(PlannedArm arm, TrialId match) {
        return arm.driver().reusable()
                && requireNonNull(sourceArms.get(arm.name())).contains(arm(match));
    }

    /**
     * The good model replies of the same trial in the source, if it was cut short there. A service's replies are left
     * out, since the session that they belong to may be gone.
     */
    List<Exchange> repliesBeforeFault(TrialId trial) {
        if (cutShort.isEmpty()) {
            return List.of();
        }
        Scenario scenario = plan.scenarios().get(trial);
        TrialId match =
                cutShort.get(List.of(plan.key(trial, scenario), plan.arm(trial).name(), scenario.id()));
        if (match == null || !mayTake(plan.arm(trial), match)) {
            return List.of();
        }
        History history = source.history(match);
        List<Call> calls = history.calls().get(history.starts() - 1);
        Failure failure = requireNonNull(history.attempt()).failure();
        Set<Integer> good = new HashSet<>();
        for (Call call : calls) {
            Settlement settlement = call.settlement();
            if (settlement != null
                    && settlement.failure() == null
                    && call.usage().call() != null) {
                good.add(call.admission().ticket());
            }
        }
        // A reply that the user could make nothing of would fail the trial again.
        if (failure != null && failure.role() == Role.USER && failure.stop() == null && !calls.isEmpty()) {
            Admission last = calls.get(calls.size() - 1).admission();
            good.removeIf(ticket -> ticket == last.ticket() && last.role() == Role.USER);
        }
        return source.exchanges(match, history.starts()).stream()
                .filter(exchange -> good.contains(exchange.ticket()))
                .toList();
    }

    /** Copies every matching trial that is not finished yet, and marks it as finished in the totals. */
    void copy(Journal journal, SeriesTotals totals) {
        Schedule schedule = plan.schedule();
        matches.forEach((index, match) -> {
            if (!totals.finished.get(index)) {
                TrialId trial = schedule.get(index);
                Map<String, String> start = Map.of(
                        "arm",
                        plan.arm(trial).name(),
                        "scenario",
                        plan.scenarios().get(trial).id());
                journal.append(trial, totals.starts(trial) + 1, JournalRowType.START, 0, start);
                totals.failures +=
                        copy(match, trial, totals.starts(trial) + 1, journal).completed() ? 0 : 1;
                totals.finished.set(index);
            }
        });
    }

    private void match() {
        List<TrialId> trials = plan.schedule().trials();
        BitSet matched = new BitSet();
        for (boolean byName : new boolean[] {true, false}) {
            for (int index = matched.nextClearBit(0); index < trials.size(); index = matched.nextClearBit(index + 1)) {
                TrialId trial = trials.get(index);
                Scenario scenario = plan.scenarios().get(trial);
                String key = plan.key(trial, scenario);
                TrialId match = byName
                        ? byNames.get(List.of(key, plan.arm(trial).name(), scenario.id()))
                        : untaken(key, plan.arm(trial));
                if (match != null && mayTake(plan.arm(trial), match) && taken.add(match)) {
                    matched.set(index);
                    matches.put(index, match);
                }
            }
        }
    }

    private @Nullable TrialId untaken(String key, PlannedArm arm) {
        for (String donor : requireNonNull(sourceArms.get(arm.name()))) {
            Deque<TrialId> candidates = byKey.getOrDefault(List.of(key, donor), new ArrayDeque<>(0));
            while (!candidates.isEmpty() && taken.contains(candidates.peek())) {
                candidates.remove();
            }
            if (!candidates.isEmpty()) {
                return candidates.peek();
            }
        }
        return null;
    }

    private Attempt copy(TrialId from, TrialId to, int start, Journal journal) {
        History history = source.history(from);
        Map<Integer, Exchange> exchanges = new HashMap<>();
        source.exchanges(from, history.starts()).forEach(exchange -> exchanges.put(exchange.ticket(), exchange));
        var writer = new ExchangeWriter(journal, to, start);
        for (Call call : history.calls().get(history.starts() - 1)) {
            Admission was = call.admission();
            int ticket = was.ticket();
            journal.append(
                    to,
                    start,
                    JournalRowType.ADMISSION,
                    ticket,
                    new Admission(
                            ticket, was.goal(), was.role(), Source.REUSE, was.ceiling(), was.priced(), was.reading()));
            Exchange exchange = exchanges.get(ticket);
            if (exchange != null && plan.definition().record()) {
                writer.append(exchange);
            }
            if (call.settlement() != null) {
                journal.append(to, start, JournalRowType.SETTLEMENT, ticket, call.settlement());
            }
        }
        if (plan.definition().record()) {
            source.metadata(from, history.starts())
                    .forEach(row -> journal.append(to, start, JournalRowType.METADATA, 0, row));
        }
        history.evidence().forEach(row -> journal.append(to, start, JournalRowType.EVIDENCE, 0, row));
        Attempt was = requireNonNull(history.attempt());
        for (KeptFile file : was.storedFiles()) {
            if (file.blob() != null) {
                try (InputStream content = Files.newInputStream(source.blob(file.blob()))) {
                    journal.store(content);
                } catch (IOException e) {
                    throw StudyException.custody("cannot read " + source.path() + ": " + Text.reason(e));
                }
            }
        }
        Attempt.Origin origin = requireNonNullElse(
                was.reused(),
                new Attempt.Origin(source.id(), from, source.manifest().created()));
        var attempt = new Attempt(
                to,
                true,
                was.observations(),
                was.failure(),
                was.duration(),
                was.key(),
                was.files(),
                was.unmetered(),
                was.diverged(),
                origin,
                was.base(),
                was.layers());
        journal.append(to, start, JournalRowType.ATTEMPT, 0, attempt);
        return attempt;
    }
}
