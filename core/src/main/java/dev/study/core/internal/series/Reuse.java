package dev.study.core.internal.series;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.core.Attempt;
import dev.study.core.Exchange;
import dev.study.core.KeptFile;
import dev.study.core.Scenario;
import dev.study.core.StudyException;
import dev.study.core.TrialId;
import dev.study.core.internal.custody.Journal;
import dev.study.core.internal.custody.RowType;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.plan.Plan;
import dev.study.core.meter.Admission;
import dev.study.core.meter.Source;
import dev.study.core.result.Call;
import dev.study.core.result.History;
import dev.study.core.result.Result;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies from an earlier result the trials that would be the same, and that ended as their arm made them end. */
final class Reuse {
    private final Result source;

    /** Rows can be alike and so can arms, and each must keep a trial of its own: the one with its names, if it can. */
    private final Map<String, Deque<TrialId>> byKey = new HashMap<>();

    private final Map<List<String>, TrialId> byNames = new HashMap<>();
    private final Set<TrialId> taken = new HashSet<>();

    Reuse(Result source) {
        this.source = source;
        for (TrialId id : source.trials()) {
            Attempt attempt = source.attempt(id).orElseThrow();
            if (attempt.executed()
                    && (attempt.failure() == null || attempt.failure().armsOwn())) {
                byKey.computeIfAbsent(attempt.key(), key -> new ArrayDeque<>(1)).add(id);
                String arm =
                        source.manifest().definition().arms().get(id.arm() - 1).name();
                byNames.put(List.of(attempt.key(), arm, source.scenario(id).id()), id);
            }
        }
    }

    /** Copies every match that the ledger does not have yet, and enters it there. */
    void copy(Plan plan, Journal journal, Ledger ledger) {
        List<TrialId> trials = plan.schedule().trials();
        BitSet matched = new BitSet();
        for (boolean byName : new boolean[] {true, false}) {
            for (int index = matched.nextClearBit(0); index < trials.size(); index = matched.nextClearBit(index + 1)) {
                TrialId trial = trials.get(index);
                Scenario scenario = plan.scenarios().get(trial);
                String key = plan.key(trial, scenario);
                TrialId match =
                        byName ? byNames.get(List.of(key, plan.arm(trial).name(), scenario.id())) : untaken(key);
                if (match != null && taken.add(match)) {
                    matched.set(index);
                    if (!ledger.finished.get(index)) {
                        Map<String, String> start =
                                Map.of("arm", plan.arm(trial).name(), "scenario", scenario.id());
                        journal.append(trial, ledger.starts(trial) + 1, RowType.START, 0, start);
                        ledger.failures += copy(match, trial, ledger.starts(trial) + 1, journal)
                                        .completed()
                                ? 0
                                : 1;
                        ledger.finished.set(index);
                    }
                }
            }
        }
    }

    private @Nullable TrialId untaken(String key) {
        Deque<TrialId> candidates = byKey.getOrDefault(key, new ArrayDeque<>(0));
        while (!candidates.isEmpty() && taken.contains(candidates.peek())) {
            candidates.remove();
        }
        return candidates.peek();
    }

    private Attempt copy(TrialId from, TrialId to, int start, Journal journal) {
        History history = source.history(from);
        Map<Integer, Exchange> exchanges = new HashMap<>();
        source.exchanges(from, history.starts()).forEach(exchange -> exchanges.put(exchange.ticket(), exchange));
        for (Call call : history.calls().get(history.starts() - 1)) {
            Admission was = call.admission();
            int ticket = was.ticket();
            journal.append(
                    to,
                    start,
                    RowType.ADMISSION,
                    ticket,
                    new Admission(ticket, was.goal(), was.role(), Source.REUSE, was.ceiling(), was.priced()));
            Exchange exchange = exchanges.get(ticket);
            if (exchange != null) {
                journal.append(to, start, RowType.EXCHANGE, ticket, exchange);
            }
            if (call.settlement() != null) {
                journal.append(to, start, RowType.SETTLEMENT, ticket, call.settlement());
            }
        }
        history.evidence().forEach(row -> journal.append(to, start, RowType.EVIDENCE, 0, row));
        Attempt was = requireNonNull(history.attempt());
        for (KeptFile file : was.files()) {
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
                origin);
        journal.append(to, start, RowType.ATTEMPT, 0, attempt);
        return attempt;
    }
}
