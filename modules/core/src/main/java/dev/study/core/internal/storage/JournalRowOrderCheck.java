package dev.study.core.internal.storage;

import dev.study.core.TrialId;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Checks, row by row, that each trial's journal rows are in a valid order: starts are numbered in turn, and each
 * request is admitted before it is settled.
 */
final class JournalRowOrderCheck {
    /** Tickets are numbered in turn, but requests made at once may be written in another order. */
    private static final int FURTHEST_AHEAD = 1 << 16;

    private static final class Start {
        final int number;
        final int segment;
        final BitSet admitted = new BitSet();
        final BitSet recorded = new BitSet();
        final BitSet settled = new BitSet();
        int admissions;

        Start(int number, int segment) {
            this.number = number;
            this.segment = segment;
        }
    }

    private final Map<TrialId, Start> running = new HashMap<>();

    /** Assumes that a trial was started so many times in segments that this check does not see. */
    void assumeStarts(TrialId trial, int starts) {
        running.putIfAbsent(trial, new Start(starts, 0));
    }

    /** What is wrong with the next row, if anything. */
    Optional<String> add(JournalRow row, int segment) {
        Start start = running.get(row.trial());
        if (row.type() == JournalRowType.START) {
            running.put(row.trial(), new Start(row.start(), segment));
            return unless(row.start() == (start == null ? 1 : start.number + 1), "starts out of turn");
        }
        if (start == null || start.number != row.start()) {
            // A trial that never ran has its attempt and nothing else.
            return unless(
                    row.type() == JournalRowType.ATTEMPT && start == null && row.start() == 0,
                    "has a row outside its start");
        }
        int ticket = row.ticket();
        return switch (row.type()) {
            case ADMISSION ->
                ticket > ++start.admissions + FURTHEST_AHEAD
                        ? Optional.of("admits a request out of turn")
                        : unless(ticket > 0 && mark(start.admitted, ticket), "admits a request twice");
            case EXCHANGE ->
                unless(
                        open(start, ticket) && mark(start.recorded, ticket),
                        "has an exchange without an open admission");
            case SETTLEMENT ->
                unless(
                        open(start, ticket) && mark(start.settled, ticket),
                        "has a settlement without an open admission");
            case ATTEMPT -> {
                running.remove(row.trial());
                // A later segment may close a start that was cut off with requests in flight.
                yield unless(
                        segment != start.segment || start.admitted.equals(start.settled),
                        "ends with a request unsettled");
            }
            default -> Optional.empty();
        };
    }

    private static boolean open(Start start, int ticket) {
        return ticket > 0 && start.admitted.get(ticket) && !start.settled.get(ticket);
    }

    private static boolean mark(BitSet tickets, int ticket) {
        boolean first = !tickets.get(ticket);
        tickets.set(ticket);
        return first;
    }

    private static Optional<String> unless(boolean holds, String complaint) {
        return holds ? Optional.empty() : Optional.of(complaint);
    }
}
