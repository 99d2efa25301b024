package dev.study.report;

import static dev.study.core.internal.io.ShellQuoting.path;
import static dev.study.core.internal.io.ShellQuoting.quote;

import dev.study.core.internal.storage.ClusterOutputNames;
import dev.study.core.result.Manifest;
import dev.study.core.result.Result;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The shell command that runs a study again, keeping the trials of a result that need no second try. */
final class ReuseCommand {
    private ReuseCommand() {}

    static String of(Result result, @Nullable PairedResults baseline) {
        Path here = Path.of("").toAbsolutePath();
        return of(
                result.manifest(),
                result.path().toString(),
                result.place("replay")
                        .map(recording -> recording.startsWith(here) ? here.relativize(recording) : recording)
                        .map(Path::toString)
                        .orElse(null),
                baseline == null ? null : baseline.beforePath());
    }

    /** {@code recording} is what the result replayed, and {@code baseline} what its gates need. */
    static String of(Manifest manifest, String result, @Nullable String recording, @Nullable String baseline) {
        Manifest.Definition definition = manifest.definition();
        var command = new StringBuilder("study run " + path(definition.study()));
        Manifest.Replay replay = manifest.replay();
        if (replay != null && replay.offline() && recording != null) {
            // Reuse would pay again for the unchanged requests of each trial that the recording could not finish.
            command.append(" --replay ").append(path(recording)).append(" --offline false");
        } else {
            command.append(" --reuse ").append(path(result));
        }
        if (baseline != null) {
            command.append(" --baseline ").append(path(baseline));
        }
        if (definition.profile() != null) {
            command.append(" --profile ").append(quote(definition.profile()));
        }
        if (definition.limit() != null) {
            command.append(" --limit ").append(definition.limit());
        }
        if (definition.until() != null) {
            command.append(" --until ").append(definition.until().rule());
        }
        if (definition.selection() != null) {
            definition.selection().words().forEach(word -> command.append(' ').append(quote(word)));
        }
        if (manifest.host().has(ClusterOutputNames.HOST_KEY)) {
            // A result does not say where its cluster is. Without these blanks, one machine would take on all the rest.
            command.append(" --temporal HOST:PORT --store DIR");
        }
        return command.toString();
    }
}
