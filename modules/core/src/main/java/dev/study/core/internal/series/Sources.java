package dev.study.core.internal.series;

import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import org.jspecify.annotations.Nullable;

/** The earlier results that a run draws on. */
public record Sources(@Nullable Replay replay, @Nullable Result reuse, Manifest.@Nullable Link qualification) {
    boolean offline() {
        return replay != null && replay.offline();
    }
}
