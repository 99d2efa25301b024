package dev.study.interchange.internal.promptfoo;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads promptfoo tests from a CSV file, whose columns are variables except those that begin with two underscores. */
final class PromptfooCsvReader {
    /** A cell that starts with any other word is the text to equal. */
    private static final Pattern TYPED = Pattern.compile(
            "(?s)((?:not-)?(?:i?contains(?:-all|-any)?|(?:contains|is)-(?:html|json|sql|xml)|equals|regex|starts-with|cost"
                    + "|latency|(?:agent|llm|search)-rubric|(?:answer|context|conversation)-relevance|g?[bl]?leu|classifier"
                    + "|context-(?:faithfulness|recall)|factuality|finish-reason|g-eval|guardrails|is-refusal|is-valid-[a-z-]+"
                    + "|javascript|levenshtein|pi|meteor|model-graded-[a-z]+|moderation|perplexity(?:-score)?|python|rouge-n"
                    + "|ruby|similar|tool-call-f1|skill-used|trajectory(?=:)|trace-[a-z-]+|webhook|word-count)"
                    + "|(?:fn|eval|grade)(?=:))(?:\\((\\d+(?:\\.\\d+)?)\\))?(?::(.*))?");

    /** Excel's hint, such as {@code sep=;}. It is left as an empty line, so that the others keep their numbers. */
    private static final Pattern SEPARATOR_LINE = Pattern.compile("\\A\"?sep=.*");

    private PromptfooCsvReader() {}

    static void read(Path file, Consumer<JsonNode> reader) {
        String text = SEPARATOR_LINE.matcher(PromptfooConfig.text(file)).replaceFirst("");
        try (CsvReader<NamedCsvRecord> rows = CsvReader.builder()
                .fieldSeparator(separator(text))
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .ofNamedCsvRecord(text)) {
            for (NamedCsvRecord row : rows) {
                if (row.getFields().stream().allMatch(String::isBlank)) {
                    continue;
                }
                if (row.getFieldCount() < row.getHeader().size()) {
                    throw StudyException.config(
                            file + ":" + row.getStartingLineNumber() + ": the row has fewer cells than the header");
                }
                reader.accept(test(row));
            }
        } catch (IOException | CsvParseException | NoSuchElementException | IllegalArgumentException e) {
            throw StudyException.config(
                    "cannot read " + file + ": " + Text.reason(requireNonNullElse(e.getCause(), e)));
        }
    }

    /** No variable's name holds a semicolon or a tab, so a header that has one, and no comma, is separated by it. */
    private static char separator(String text) {
        String header = text.lines().filter(line -> !line.isBlank()).findFirst().orElse("");
        return header.contains(",") ? ',' : header.contains(";") ? ';' : header.contains("\t") ? '\t' : ',';
    }

    private static JsonNode test(NamedCsvRecord row) {
        ObjectNode test = Json.object();
        row.getFieldsAsMap().forEach((column, cell) -> {
            String name = column.strip();
            if (!name.startsWith("__")) {
                test.withObjectProperty("vars").put(name, cell);
            } else if (cell.isBlank()) {
                return;
            } else if (name.startsWith("__expected")) {
                test.withArrayProperty("assert").add(assertion(cell.strip()));
            } else if (name.equals("__prefix") || name.equals("__suffix")) {
                test.withObjectProperty("options").put(name.substring(2), cell);
            } else {
                test.put(name.substring(2), cell);
            }
        });
        return test;
    }

    private static JsonNode assertion(String cell) {
        Matcher typed = TYPED.matcher(cell);
        if (!typed.matches()) {
            return Json.object().put("type", "equals").put("value", cell);
        }
        ObjectNode assertion = Json.object()
                .put(
                        "type",
                        switch (typed.group(1)) {
                            case "fn", "eval" -> "javascript";
                            case "grade" -> "llm-rubric";
                            default -> typed.group(1);
                        });
        if (typed.group(2) != null) {
            assertion.put("threshold", new BigDecimal(typed.group(2)));
        }
        return typed.group(3) == null
                ? assertion
                : assertion.put("value", typed.group(3).strip());
    }
}
