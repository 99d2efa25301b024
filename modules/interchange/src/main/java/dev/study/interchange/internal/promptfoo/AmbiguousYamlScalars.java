package dev.study.interchange.internal.promptfoo;

import dev.study.core.StudyException;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Finds the unquoted words that are text to Study, and a boolean, null, number or date to promptfoo's YAML reader. */
final class AmbiguousYamlScalars {
    private static final Pattern TYPED = Pattern.compile("True|TRUE|False|FALSE|Null|NULL|~|\\.(?:nan|NaN|NAN)"
            + "|[-+]?(?:\\.(?:inf|Inf|INF)|0x[\\p{XDigit}_]++|0[ob][0-7_]++"
            + "|(?:\\d[\\d_]*+(?:\\.[\\d_]*+)?|\\.\\d[\\d_]*+)(?:[eE][-+]?\\d++)?)"
            + "|\\d{4}-\\d\\d-\\d\\d(?:[Tt ]\\d\\d?:\\d\\d:\\d\\d[-+:.Z \\d]*+)?");
    private static final Pattern JSON_NUMBER = Pattern.compile("-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][-+]?\\d++)?");

    private AmbiguousYamlScalars() {}

    /** The lines on which they stand, in a file that Study has already read. */
    static List<Integer> lines(Path file) {
        List<Integer> lines = new ArrayList<>();
        try (InputStream in = Files.newInputStream(file)) {
            LoadSettings settings = LoadSettings.builder()
                    .setCodePointLimit(Integer.MAX_VALUE)
                    .setBufferSize((int) Files.size(file) + 1)
                    .build();
            for (Event event : new Parse(settings).parseInputStream(in)) {
                if (event instanceof ScalarEvent word && differs(word)) {
                    word.getStartMark().ifPresent(mark -> lines.add(mark.getLine() + 1));
                }
            }
        } catch (IOException | YamlEngineException e) {
            throw StudyException.config("cannot read " + file + ": " + Text.reason(e) + "\n  fix: save it as UTF-8");
        }
        return lines;
    }

    private static boolean differs(ScalarEvent word) {
        return word.isPlain()
                && word.getTag().isEmpty()
                && TYPED.matcher(word.getValue()).matches()
                && !JSON_NUMBER.matcher(word.getValue()).matches();
    }
}
