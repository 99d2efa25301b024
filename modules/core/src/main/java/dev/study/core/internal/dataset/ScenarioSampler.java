package dev.study.core.internal.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Sha256;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses scenarios by the digests of their ids. The choice is the same on every machine, a larger sample contains a
 * smaller one, and the order of the rows plays no part.
 */
public final class ScenarioSampler {
    private record RankedPosition(long lot, int position) {}

    private ScenarioSampler() {}

    /** The positions of {@code size} of the ids, or of all when there is no size. */
    static BitSet of(List<String> ids, @Nullable Integer size) {
        var chosen = new BitSet();
        if (size == null || size >= ids.size()) {
            chosen.set(0, ids.size());
            return chosen;
        }
        IntStream.of(order(ids)).limit(Math.max(0, size)).forEach(chosen::set);
        return chosen;
    }

    /** The positions of the ids, in the order in which samples draw them. */
    public static int[] order(List<String> ids) {
        MessageDigest digest = Sha256.start();
        return IntStream.range(0, ids.size())
                .mapToObj(i -> new RankedPosition(
                        ByteBuffer.wrap(digest.digest(("sample " + ids.get(i)).getBytes(UTF_8)))
                                .getLong(),
                        i))
                .sorted(Comparator.comparing(RankedPosition::lot, Long::compareUnsigned))
                .mapToInt(RankedPosition::position)
                .toArray();
    }
}
