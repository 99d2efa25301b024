package dev.study.grading.internal.hiddentests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.process.internal.sandbox.SandboxRunResult;
import dev.study.spi.internal.Text;
import java.util.regex.Pattern;

/** What a run of hidden tests printed, as a grading keeps it. */
final class TestOutput {
    private static final int KEPT_AT_EACH_END = 32 << 10;

    /** Times and addresses differ from run to run, and would give each grading another id. */
    private static final Pattern VARYING =
            Pattern.compile("0x\\p{XDigit}{6,}|(?<=\\w@)\\p{XDigit}{6,8}\\b|\\d[\\d.]{0,20} ?(?:m?s|seconds)\\b");

    private static final Pattern STACK_TRACE = Pattern.compile("(?s)\\n[ \\t]+at .*");

    private TestOutput() {}

    /** Standard output, then standard error. */
    static String of(SandboxRunResult outcome) {
        return ends(outcome.finished().stdout()) + ends(outcome.stderr());
    }

    private static String ends(byte[] stream) {
        int cut = stream.length - 2 * KEPT_AT_EACH_END;
        String text = cut <= 0
                ? new String(stream, UTF_8)
                : new String(stream, 0, KEPT_AT_EACH_END, UTF_8) + "\n[" + Text.count(cut, "byte") + " left out]\n"
                        + new String(stream, KEPT_AT_EACH_END + cut, KEPT_AT_EACH_END, UTF_8);
        return text.isEmpty() || text.endsWith("\n") ? text : text + "\n";
    }

    /** The start of a message, fit for a reason. */
    static String excerpt(String message) {
        return Text.printable(Text.shorten(
                VARYING.matcher(STACK_TRACE.matcher(message).replaceFirst(""))
                        .replaceAll("...")
                        .replaceAll("\\s+", " ")
                        .strip(),
                300));
    }
}
