package dev.study.core.internal.dataset;

import dev.study.core.StudyException;
import dev.study.core.internal.document.UnreadableFileException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plugin.Extensions;
import dev.study.spi.DatasetReader;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;

/** A dataset that a plug-in reads. */
record PluginDataset(DatasetReader reader, Node declared) {
    static Optional<PluginDataset> find(Extensions extensions, String file, Node declared) {
        String name = file.toLowerCase(Locale.ROOT);
        return extensions.all(DatasetReader.class).stream()
                .filter(reader -> name.endsWith("." + reader.name().toLowerCase(Locale.ROOT)))
                .max(Comparator.comparingInt(reader -> reader.name().length()))
                .map(reader -> new PluginDataset(reader, declared));
    }

    /** @return whether every row could be read */
    boolean read(Path file, DocumentOrigin origin, DatasetFileReader.Visitor visitor) {
        var enough = new AtomicBoolean();
        try {
            reader.read(file, declared, (line, row) -> {
                if (Json.depth(row) > Json.MAX_DEPTH) {
                    throw UnreadableFileException.tooDeep(line);
                }
                if (!enough.get() && !row.isEmpty()) {
                    visitor.row(line, row.deepCopy());
                    enough.set(visitor.done());
                }
                if (enough.get()) {
                    throw new CancellationException("no more rows are needed");
                }
            });
            return true;
        } catch (StudyException refused) {
            throw refused;
        } catch (Exception | LinkageError | AssertionError e) {
            if (!enough.get()) {
                origin.problems()
                        .add(
                                origin.name(),
                                1,
                                reader.getClass().getName() + " cannot read the file: " + Text.line(Text.reason(e)),
                                "mend the file, or the plug-in");
            }
            return enough.get();
        }
    }
}
