package dev.study.grading.internal.label;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Disk;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.core.result.Result;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A packet as a table to fill in. It lies outside every seal, so that it can be saved where it was opened. */
public final class Sheet {
    static final List<String> COLUMNS =
            List.of("item", "question", "input", "output", "context", "verdict", "score", "reason");

    private Sheet() {}

    /** Writes the chosen items, unless that sheet is there already: it may have been filled in. */
    public static Path write(Result result, Packet packet, String suffix, Predicate<String> chosen) {
        Path sheet = result.path().resolve("sheets").resolve(packet.digest().substring(0, 12) + suffix + ".csv");
        if (Files.exists(sheet, LinkOption.NOFOLLOW_LINKS)) {
            return sheet;
        }
        Path draft = result.scratch().resolve(UUID.randomUUID() + ".draft");
        try {
            try (Writer out = new OutputStreamWriter(Files.newOutputStream(draft), UTF_8);
                    CsvWriter table = CsvWriter.builder()
                            .quoteStrategy(QuoteStrategies.NON_EMPTY)
                            .build(out)) {
                out.write('\uFEFF'); // without it, Excel does not read UTF-8
                table.writeRecord(COLUMNS);
                packet.forEach(row -> {
                    if (chosen.test(row.item())) {
                        table.writeRecord(cells(row));
                    }
                });
            }
            Files.createDirectories(sheet.resolveSibling(""));
            Disk.move(draft, sheet);
            return sheet;
        } catch (IOException | UncheckedIOException e) {
            throw StudyException.custody("cannot write " + sheet + ": " + Text.reason(e));
        }
    }

    private static List<String> cells(Packet.Row row) {
        String context = row.context()
                .propertyStream()
                .map(part -> part.getKey() + ": " + Json.text(part.getValue()))
                .collect(Collectors.joining("\n"));
        Stream<String> shown =
                Stream.of(row.question(), row.input(), row.output()).map(Json::text);
        return Stream.of(Stream.of(row.item()), shown, Stream.of(context, "", "", ""))
                .flatMap(part -> part.map(text -> Text.cell(text, "packet.jsonl")))
                .toList();
    }
}
