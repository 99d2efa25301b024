package money;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class SplitTest {
    @Test
    void anEvenBillGivesEqualShares() {
        assertEquals(List.of(50L, 50L), Split.shares(100, 2));
    }

    @Test
    void theOddCentGoesToTheFirst() {
        assertEquals(List.of(34L, 33L, 33L), Split.shares(100, 3));
    }
}
