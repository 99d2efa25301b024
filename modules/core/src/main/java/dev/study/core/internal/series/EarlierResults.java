package dev.study.core.internal.series;

import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import org.jspecify.annotations.Nullable;

/** The earlier results that a run replays, reuses or is qualified by. */
public record EarlierResults(
        @Nullable ReplaySource replay, @Nullable Result reuse, Manifest.@Nullable Link qualification) {
    boolean offline() {
        return replay != null && replay.offline();
    }
}
