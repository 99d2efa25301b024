package dev.study.core.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.core.StudyException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BackgroundReadTest {
    @Test
    void partsArriveOnceAndInOrder() {
        for (int count = 0; count < 8; count++) {
            List<Integer> read = new ArrayList<>();
            BackgroundRead.inOrder(count, part -> part, read::add);
            assertThat(read).isEqualTo(IntStream.range(0, count).boxed().toList());
        }
    }

    @Test
    void theEarliestFailureIsThrownAsItIsOnEitherThread() {
        for (int first : List.of(2, 3)) {
            List<Integer> read = new ArrayList<>();
            assertThatThrownBy(() -> BackgroundRead.inOrder(
                            9,
                            part -> {
                                if (part >= first) {
                                    throw StudyException.custody("part " + part);
                                }
                                return part;
                            },
                            read::add))
                    .isInstanceOf(StudyException.class)
                    .hasMessage("part " + first);
            assertThat(read).hasSize(first);
        }
    }
}
