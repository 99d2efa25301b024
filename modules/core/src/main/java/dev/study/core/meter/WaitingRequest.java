package dev.study.core.meter;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A request that is waiting to be admitted, and holds no budget yet. The meter's lock guards it. */
final class WaitingRequest {
    final TrialMeter trial;
    final Ask ask;

    /** The scopes that it must fit, innermost first. */
    final List<ScopeAccount> accounts;

    final Thread asker = Thread.currentThread();
    final CompletableFuture<Ticket> answer = new CompletableFuture<>();

    WaitingRequest(TrialMeter trial, Ask ask, List<ScopeAccount> accounts) {
        this.trial = trial;
        this.ask = ask;
        this.accounts = accounts;
    }

    /** The least that it needs. */
    Amount need() {
        return new Amount(1, ask.tokens(), ask.bytes(), requireNonNullElse(ask.usd(), BigDecimal.ZERO));
    }

    /** Whether the ticket cannot settle before this request has: it is this thread's own, or a tool's that is asking. */
    boolean enclosedBy(Ticket ticket) {
        return ticket.trial == trial
                && (ticket.asker.equals(asker) || (ticket.ask.role() == Role.TOOL && ask.role() != Role.TOOL));
    }

    void refuse(Failure failure) {
        answer.completeExceptionally(new FailureException(failure));
    }
}
