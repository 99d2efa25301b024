package dev.study.core.internal.series;

import java.util.concurrent.atomic.AtomicLong;

/** The series' count of one kind of stored bytes, products or evidence. */
public interface Stock {
    long used();

    /** Counts them, unless they would pass the series' limit. */
    boolean take(long bytes);

    /** The count of a series that runs in one process. */
    record Whole(AtomicLong count, long limit) implements Stock {
        @Override
        public long used() {
            return count.get();
        }

        @Override
        public boolean take(long bytes) {
            return bytes <= limit - count.getAndUpdate(used -> bytes > limit - used ? used : used + bytes);
        }
    }
}
