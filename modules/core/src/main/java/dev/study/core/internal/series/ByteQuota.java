package dev.study.core.internal.series;

import java.util.concurrent.atomic.AtomicLong;

/** A series' limit on one kind of stored bytes, products or evidence, and how much of it is used. */
public interface ByteQuota {
    long used();

    /** Counts them, unless they would pass the series' limit. */
    boolean take(long bytes);

    /** The count of a series that runs in one process. */
    record Local(AtomicLong count, long limit) implements ByteQuota {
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
