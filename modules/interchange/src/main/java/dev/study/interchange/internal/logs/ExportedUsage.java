package dev.study.interchange.internal.logs;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Role;
import dev.study.core.meter.Usage;
import dev.study.core.result.Call;
import dev.study.core.result.Result;
import dev.study.core.result.TrialRecord;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The sum of some model calls' usage. {@code input} counts cached tokens, and {@code usd} is null when unknown. */
record ExportedUsage(
        long input,
        long output,
        long cached,
        long written,
        @Nullable BigDecimal usd) {
    /** Empty when a call has no counts, since a sum without it would pass for the whole. */
    static Optional<ExportedUsage> of(List<Usage> calls) {
        ExportedUsage sum = new ExportedUsage(0, 0, 0, 0, BigDecimal.ZERO);
        for (Usage usage : calls) {
            Usage.ModelCall call = usage.call();
            if (call == null || call.input() == null || call.output() == null) {
                return Optional.empty();
            }
            sum = sum.plus(new ExportedUsage(
                    call.input(),
                    call.output(),
                    requireNonNullElse(call.cachedInput(), 0L),
                    call.cacheWrite(),
                    usage.usd()));
        }
        return calls.isEmpty() ? Optional.empty() : Optional.of(sum);
    }

    /** What a trial's arm spent on models, when all of it is known. */
    static Optional<ExportedUsage> of(Result result, TrialRecord trial) {
        return trial.attempt().unmetered() ? Optional.empty() : of(modelCalls(result, trial));
    }

    /** The arm's calls that may have used tokens. An imported trial also holds its scorer's, as a judge's. */
    static List<Usage> modelCalls(Result result, TrialRecord trial) {
        return trial.armsCalls().stream()
                .filter(call ->
                        result.manifest().imported() == null || call.admission().role() != Role.JUDGE)
                .map(Call::usage)
                .filter(usage -> usage.tokens() == null || usage.tokens() > 0)
                .toList();
    }

    ExportedUsage plus(ExportedUsage other) {
        return new ExportedUsage(
                input + other.input,
                output + other.output,
                cached + other.cached,
                written + other.written,
                usd == null || other.usd == null ? null : usd.add(other.usd));
    }
}
