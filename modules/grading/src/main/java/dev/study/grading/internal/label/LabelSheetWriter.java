package dev.study.grading.internal.label;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.study.core.StudyException;
import dev.study.core.internal.io.DurableFiles;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Writes a packet as a CSV sheet for a person to fill in. It lies outside every seal, so that it can be saved where it
 * was opened.
 */
public final class LabelSheetWriter {
    static final List<String> COLUMNS =
            List.of("item", "question", "input", "output", "context", "verdict", "score", "reason");

    private static final List<String> SHOWN = List.of("question", "input", "output", "context");

    /** Leaves room in a {@linkplain Text#cell cell} to say where the text goes on. */
    private static final int LONGEST_PIECE = 30_000;

    private LabelSheetWriter() {}

    /** Writes the chosen items, unless that sheet is there already: it may have been filled in. */
    public static Path write(Result result, LabelPacket packet, String suffix, Predicate<String> chosen) {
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
                int[] widths = widths(packet, chosen);
                table.writeRecord(header(widths));
                packet.forEach(row -> {
                    if (chosen.test(row.item())) {
                        table.writeRecord(cells(row, widths));
                    }
                });
            }
            Files.createDirectories(sheet.resolveSibling(""));
            DurableFiles.move(draft, sheet);
            return sheet;
        } catch (IOException | UncheckedIOException e) {
            throw StudyException.custody("cannot write " + sheet + ": " + Text.reason(e));
        }
    }

    /** For each column that is shown, how many cells its longest text fills. */
    private static int[] widths(LabelPacket packet, Predicate<String> chosen) {
        int[] widths = new int[SHOWN.size()];
        packet.forEach(row -> {
            if (chosen.test(row.item())) {
                List<String> texts = shown(row);
                Arrays.setAll(
                        widths,
                        column -> Math.max(
                                widths[column], pieces(texts.get(column)).size()));
            }
        });
        return widths;
    }

    private static List<String> header(int[] widths) {
        List<String> names = new ArrayList<>(COLUMNS);
        for (int column = 0; column < widths.length; column++) {
            for (int piece = 1; piece < widths[column]; piece++) {
                names.add(name(column, piece));
            }
        }
        return names;
    }

    private static String name(int column, int piece) {
        return SHOWN.get(column) + " " + (piece + 1);
    }

    /** A text that one cell cannot hold goes on in columns at the end, so that nobody labels a part for the whole. */
    private static List<String> cells(LabelPacket.Row row, int[] widths) {
        List<String> cells = new ArrayList<>(Collections.nCopies(COLUMNS.size(), ""));
        cells.set(0, row.item());
        List<String> texts = shown(row);
        for (int column = 0; column < widths.length; column++) {
            List<String> pieces = pieces(texts.get(column));
            for (int piece = 0; piece < widths[column]; piece++) {
                String more =
                        piece + 1 < pieces.size() ? " [goes on in the column " + name(column, piece + 1) + "]" : "";
                String cell = piece < pieces.size() ? Text.cell(pieces.get(piece) + more, "packet.jsonl") : "";
                if (piece == 0) {
                    cells.set(COLUMNS.indexOf(SHOWN.get(column)), cell);
                } else {
                    cells.add(cell);
                }
            }
        }
        return cells;
    }

    private static List<String> shown(LabelPacket.Row row) {
        String context = row.context()
                .propertyStream()
                .map(part -> part.getKey() + ": " + Json.text(part.getValue()))
                .collect(Collectors.joining("\n"));
        return List.of(Json.text(row.question()), Json.text(row.input()), Json.text(row.output()), context);
    }

    /** At least one. None ends in half a character. */
    private static List<String> pieces(String text) {
        String whole = Text.printable(text);
        List<String> pieces = new ArrayList<>();
        int from = 0;
        while (whole.length() - from > LONGEST_PIECE) {
            int to = from + LONGEST_PIECE;
            to -= Character.isLowSurrogate(whole.charAt(to)) ? 1 : 0;
            pieces.add(whole.substring(from, to));
            from = to;
        }
        pieces.add(whole.substring(from));
        return pieces;
    }
}
