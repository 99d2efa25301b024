package dev.study.core.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.TrialId;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JournalRowOrderCheckTest {
    private final JournalRowOrderCheck orderCheck = new JournalRowOrderCheck();

    private Optional<String> add(JournalRowType type, int ticket, int segment) {
        return orderCheck.add(new JournalRow(new TrialId(1, 1, 1), 1, 1, type, ticket, 0, new byte[0], null), segment);
    }

    @BeforeEach
    void admitOneRequest() {
        assertThat(add(JournalRowType.START, 0, 1)).isEmpty();
        assertThat(add(JournalRowType.ADMISSION, 1, 1)).isEmpty();
    }

    @Test
    void anAttemptWithAnUnsettledRequestIsRefused() {
        assertThat(add(JournalRowType.ATTEMPT, 0, 1)).hasValue("ends with a request unsettled");
    }

    @Test
    void aTicketFarAboveAllOthersIsRefusedBeforeRoomIsMadeForIt() {
        assertThat(add(JournalRowType.ADMISSION, Integer.MAX_VALUE, 1)).hasValue("admits a request out of turn");
    }

    @Test
    void anAttemptFollowsItsSettlements() {
        assertThat(add(JournalRowType.SETTLEMENT, 1, 1)).isEmpty();
        assertThat(add(JournalRowType.ATTEMPT, 0, 1)).isEmpty();
    }

    @Test
    void aLaterSegmentMayCloseAStartThatWasCutOffInARequest() {
        assertThat(add(JournalRowType.ATTEMPT, 0, 2)).isEmpty();
    }
}
