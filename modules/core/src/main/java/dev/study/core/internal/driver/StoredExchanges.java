package dev.study.core.internal.driver;

import dev.study.core.Exchange;
import dev.study.core.Role;
import dev.study.core.meter.Source;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Stored exchanges for one trial, in the order they were asked.
 *
 * @param resumed those of its earlier starts. They are fed for as long as its requests match
 * @param replayed those of the result that is replayed. Every one must be asked for
 * @param live whether a request may be sent once {@code replayed} is used up
 * @param spare those of another result that answer whichever requests match. None need be asked for
 * @param spareSource what a request counts as when one of {@code spare} answers it
 */
public record StoredExchanges(
        List<Exchange> resumed,
        List<Exchange> replayed,
        boolean live,
        List<Exchange> spare,
        Source spareSource,
        Optional<ReplayedTrial> replayedTrial) {
    public static final StoredExchanges NONE = new StoredExchanges(List.of(), List.of(), true);

    public StoredExchanges(List<Exchange> resumed, List<Exchange> replayed, boolean live) {
        this(resumed, replayed, live, List.of(), Source.REUSE, Optional.empty());
    }

    /** With those of a further start, after the ones that it has. */
    public StoredExchanges resuming(List<Exchange> later) {
        return new StoredExchanges(
                Stream.concat(resumed.stream(), later.stream()).toList(),
                replayed,
                live,
                spare,
                spareSource,
                replayedTrial);
    }

    /** Those of some roles alone. */
    public StoredExchanges of(Predicate<Role> roles) {
        UnaryOperator<List<Exchange>> only = all ->
                all.stream().filter(exchange -> roles.test(exchange.role())).toList();
        return new StoredExchanges(
                only.apply(resumed), only.apply(replayed), live, only.apply(spare), spareSource, replayedTrial);
    }

    public StoredExchanges withSpare(List<Exchange> exchanges, Source source) {
        return new StoredExchanges(resumed, replayed, live, exchanges, source, replayedTrial);
    }

    public StoredExchanges replaying(Optional<ReplayedTrial> trial) {
        return new StoredExchanges(resumed, replayed, live, spare, spareSource, trial);
    }
}
