package dev.study.evaluator.internal.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BooksTest {
    private static final List<String> ITEMS = List.of("a", "b");

    private final Books books = new Books(new Event.Opened("campaign", 20, Map.of("a", "", "b", "")));

    private void lose(String item, int round) {
        int number = books.nextNumber();
        assertThat(books.apply(new Event.Started(number, item, round, "e", 3))).isTrue();
        assertThat(books.apply(new Event.Ended(number, Outcome.LOST))).isTrue();
    }

    @Test
    void aRecheckThatWasCutShortIsFinishedBeforeAnotherBegins() {
        lose("a", 0);
        lose("b", 0);
        lose("a", 1);
        List<Books.Job> rest = books.recheck(ITEMS, run -> run.result().broke());
        assertThat(rest).containsExactly(new Books.Job("b", 1));
        assertThat(books.waiting(ITEMS, rest)).containsExactly("b");
        lose("b", 1);
        assertThat(books.recheck(ITEMS, run -> run.result().broke()))
                .containsExactly(new Books.Job("a", 2), new Books.Job("b", 2));
        assertThat(books.spent()).isEqualTo(12);
    }

    @Test
    void nothingStartsTwiceEndsTwiceGrowsTwiceOrOverspends() {
        lose("a", 0);
        assertThat(books.apply(new Event.Grown(1, "once"))).isTrue();
        assertThat(List.of(
                        new Event.Started(2, "a", 0, "e", 3),
                        new Event.Ended(1, Outcome.LOST),
                        new Event.Grown(1, "twice"),
                        new Event.Started(2, "b", 0, "e", 19)))
                .noneMatch(books::apply);
        assertThat(books.left()).isEqualTo(18);
    }
}
