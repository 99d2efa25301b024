package dev.study.cluster.internal;

/** Chooses the size of batches: long enough to make the queue's cost small, and short enough to end together. */
final class BatchSizer {
    static final long BATCH_MILLIS = 5_000;

    private static final long SHORTEST_MILLIS = 500;
    private static final int MOST_TRIALS = 500;

    private double millisEach = BATCH_MILLIS;
    private boolean measured;

    void note(int trials, long millis) {
        if (trials > 0) {
            double each = Math.max(1, (double) millis / trials);
            millisEach = measured ? (millisEach + each) / 2 : each;
            measured = true;
        }
    }

    /** {@code concurrency} batches will share the {@code left} trials. */
    int size(int left, int concurrency) {
        double even = Math.ceil((double) left / concurrency);
        double tapering = Math.max(even / 2, Math.min(even, SHORTEST_MILLIS / millisEach));
        return (int) Math.max(1, Math.min(Math.min(MOST_TRIALS, BATCH_MILLIS / millisEach), tapering));
    }
}
