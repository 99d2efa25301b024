package dev.study.report.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Renders a document as Markdown, for a comment on a pull request. Backslashes do not stop mentions, references or bare
 * links, so every word that is not plainly a word or a number is set as code, in which nothing acts.
 */
final class MarkdownRenderer {
    /** GitHub takes 65,536 characters, and whoever posts this may add some. */
    private static final int MAX_BYTES = 60_000;

    private static final int MAX_ROWS = 50;
    private static final int LONGEST_CELL = 200;
    private static final int LONGEST_LINE = 1_000;
    private static final String CUT = "\nThe rest is left out. The JSON report has all of it.\n";

    private static final Pattern WORD = Pattern.compile("([^ ]+?)([,.;]?)(?= |$)");
    private static final Pattern PLAIN = Pattern.compile(
            "\\(?(?:[-+<$]?\\d[\\d,]*+(?:\\.\\d+)?%?" + "|[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}'-]*+)\\)?[,.;:]?");

    /** Plain words that a forge turns into links: commits, and tickets such as GH-12. */
    private static final Pattern REFERENCE =
            Pattern.compile("\\p{XDigit}{7}|(?i:gh)-\\d|\\p{Upper}{2}-\\d|(?i:www)\\.");

    private static final Pattern LIST_MARKER = Pattern.compile("^(\\d+)([.)])(?= |$)");

    private MarkdownRenderer() {}

    static String of(ReportDocument document) {
        List<String> lines = new ArrayList<>();
        lines.add(paragraph(document.lead()));
        // What is decided comes first, since the end may be cut.
        for (ReportDocument.Closing closing : document.closings()) {
            lines.add("\n**" + closing.label() + ":** " + inline(closing.text(), LONGEST_LINE));
        }
        for (DocumentSection section : document.sections()) {
            lines.add("\n### " + section.title());
            lines.addAll(table(section.table()));
            for (DocumentSection.Note note : section.notes()) {
                lines.add("\n" + paragraph(note.text()));
                if (note.quoted() != null) {
                    lines.add("\n    " + Text.shorten(Text.line(note.quoted()), LONGEST_LINE));
                }
            }
        }
        var text = new StringBuilder();
        int room = MAX_BYTES - CUT.length();
        for (String line : lines) {
            room -= line.getBytes(UTF_8).length + 1;
            if (room < 0) {
                return text.append(CUT).toString();
            }
            text.append(line).append('\n');
        }
        return text.toString();
    }

    private static List<String> table(DocumentTable table) {
        List<String> lines = new ArrayList<>();
        if (table.rows().isEmpty()) {
            return lines;
        }
        lines.add("\n"
                + row(table.columns().stream()
                        .map(DocumentTable.Column::heading)
                        .toList()));
        lines.add(table.columns().stream()
                .map(column -> column.numeric() ? "--:" : "---")
                .collect(Collectors.joining("|", "|", "|")));
        table.rows().stream().limit(MAX_ROWS).map(MarkdownRenderer::row).forEach(lines::add);
        if (table.rows().size() > MAX_ROWS) {
            lines.add("\nThe JSON report has " + Text.count(table.rows().size() - MAX_ROWS, "more row") + ".");
        }
        return lines;
    }

    private static String row(List<String> cells) {
        return cells.stream()
                .map(cell -> cell.equals("-") ? cell : inline(cell, LONGEST_CELL))
                .collect(Collectors.joining(" | ", "| ", " |"));
    }

    private static String paragraph(String text) {
        return LIST_MARKER.matcher(inline(text, LONGEST_LINE)).replaceFirst("$1\\\\$2");
    }

    private static String inline(String text, int longest) {
        // A backtick would end the code and a bar the cell, and renderers disagree on how to escape them.
        String line =
                Text.shorten(Text.line(text), longest).strip().replace('`', 'ˋ').replace('|', '¦');
        return WORD.matcher(line).replaceAll(found -> {
            String word = found.group();
            boolean plain =
                    PLAIN.matcher(word).matches() && !REFERENCE.matcher(word).find();
            return Matcher.quoteReplacement(
                    plain ? word.replace("<", "&lt;") : '`' + found.group(1) + '`' + found.group(2));
        });
    }
}
