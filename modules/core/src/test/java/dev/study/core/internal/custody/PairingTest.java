package dev.study.core.internal.custody;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.core.TrialId;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PairingTest {
    private final Pairing pairing = new Pairing();

    private Optional<String> add(RowType type, int ticket, int segment) {
        return pairing.add(new Row(new TrialId(1, 1, 1), 1, 1, type, ticket, 0, new byte[0], null), segment);
    }

    @BeforeEach
    void admitOneRequest() {
        assertThat(add(RowType.START, 0, 1)).isEmpty();
        assertThat(add(RowType.ADMISSION, 1, 1)).isEmpty();
    }

    @Test
    void anAttemptWithAnUnsettledRequestIsRefused() {
        assertThat(add(RowType.ATTEMPT, 0, 1)).hasValue("ends with a request unsettled");
    }

    @Test
    void aTicketFarAboveAllOthersIsRefusedBeforeRoomIsMadeForIt() {
        assertThat(add(RowType.ADMISSION, Integer.MAX_VALUE, 1)).hasValue("admits a request out of turn");
    }

    @Test
    void anAttemptFollowsItsSettlements() {
        assertThat(add(RowType.SETTLEMENT, 1, 1)).isEmpty();
        assertThat(add(RowType.ATTEMPT, 0, 1)).isEmpty();
    }

    @Test
    void aLaterSegmentMayCloseAStartThatWasCutOffInARequest() {
        assertThat(add(RowType.ATTEMPT, 0, 2)).isEmpty();
    }
}
