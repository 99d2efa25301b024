package dev.study.models.internal.provider;

/** How many requests one model is sent at once. It does no I/O, reads no clock, and is guarded by its owner. */
final class ConcurrencyWindow {
    static final int WIDEST = 64;

    /** Latency is kept for loads of up to 4, 8, 16, 32 and 64. */
    private static final int BANDS = 5;

    private static final int NARROWEST_BAND = 4;
    private static final int REMEMBERED = 16;

    /** Twice the load takes this much longer at a server that queues. */
    private static final double QUEUEING = 1.5;

    /** A smaller difference is as likely to be this machine's own work. */
    private static final double NOTICEABLE_MILLIS = 100;

    private final double[] latency = new double[BANDS];
    private final int[] samples = new int[BANDS];
    private double size = WIDEST;

    /** Below it the window doubles with each round of replies. From there on it grows by one. */
    private double known = WIDEST;

    private long growsFrom = Long.MIN_VALUE;

    int size() {
        return Math.min((int) size, worthSending());
    }

    /** A request that was sent as one of {@code load} has been answered. */
    void answered(int load, long millis, long now) {
        int band = 0;
        while (band < BANDS - 1 && load > NARROWEST_BAND << band) {
            band++;
        }
        samples[band] = Math.min(samples[band] + 1, REMEMBERED);
        latency[band] += (millis - latency[band]) / samples[band];
        size = Math.min(WIDEST, size + (size < known ? 1 : now >= growsFrom ? 1 / size : 0));
    }

    /** A request was turned away that had {@code others} beside it, and the provider asked for a wait or 0. */
    void turnedAway(int others, long askedMillis, long now) {
        size = Math.max(1, Math.min(size, others));
        // With none in flight the limit is not on how many run at once, and says nothing of the room after it.
        known = others == 0 ? WIDEST : size;
        // Trying for one more may cost everyone that wait again.
        growsFrom = now + 10 * Math.min(askedMillis, 60_000);
    }

    /** Whether latency was seen to grow with the load. */
    boolean queues() {
        return worthSending() < WIDEST;
    }

    /** Twice the load from which more only waits, so that the server's queue is never empty. */
    private int worthSending() {
        int highest = BANDS - 1;
        while (highest > 0 && samples[highest] == 0) {
            highest--;
        }
        int band = highest;
        while (band > 0
                && samples[band - 1] >= NARROWEST_BAND
                && latency[band] > Math.max(QUEUEING * latency[band - 1], latency[band - 1] + NOTICEABLE_MILLIS)) {
            band--;
        }
        // One slower band may be chance, and two are not.
        return band > highest - 2 ? WIDEST : NARROWEST_BAND << (band + 1);
    }
}
