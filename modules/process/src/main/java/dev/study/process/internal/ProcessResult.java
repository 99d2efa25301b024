package dev.study.process.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.spi.internal.Text;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import java.util.Optional;

/**
 * The exit status and output of a program that has ended.
 *
 * @param exit the status when it ended by itself; a signal gives 128 plus its number
 * @param stdout what it printed, up to the limit
 * @param printed the bytes of standard output that were seen, which is more than the limit when it was oversized
 * @param stderr the end of standard error
 */
public record ProcessResult(Ending ending, int exit, byte[] stdout, long printed, String stderr) {
    private static final int QUOTED_CHARACTERS = 1_000;
    private static final Map<Integer, String> SIGNALS = Map.of(
            1, "SIGHUP", 2, "SIGINT", 4, "SIGILL", 6, "SIGABRT", 8, "SIGFPE", 9, "SIGKILL", 11, "SIGSEGV", 13,
            "SIGPIPE", 15, "SIGTERM");

    /** Why the run ended. */
    public enum Ending {
        EXITED,
        OVERSIZED,
        TIMED_OUT,
        CANCELLED
    }

    public boolean succeeded() {
        return ending == Ending.EXITED && exit == 0;
    }

    /** Standard output without a byte order mark, or nothing when it is not UTF-8. */
    public Optional<String> text() {
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(stdout)).toString();
            return Optional.of(text.startsWith("\uFEFF") ? text.substring(1) : text);
        } catch (CharacterCodingException e) {
            return Optional.empty();
        }
    }

    /** Words to follow the program's name, such as {@code exited with status 3: no such model}. */
    public String describe() {
        String signal = SIGNALS.get(exit - 128);
        String how = switch (ending) {
            case EXITED -> "exited with status " + exit + (signal == null ? "" : " (" + signal + ")");
            case OVERSIZED -> "printed more than " + Text.count(stdout.length, "byte");
            case TIMED_OUT -> "ran out of time";
            case CANCELLED -> "was stopped";
        };
        String said = stderr.strip();
        int from = said.length() - QUOTED_CHARACTERS;
        if (from > 0) {
            // The cut falls between lines or words where it can, so that it leaves no half of a key, which nothing
            // would mask.
            String end = said.substring(Character.isLowSurrogate(said.charAt(from)) ? from + 1 : from);
            int gap = end.indexOf(end.contains("\n") ? '\n' : ' ');
            said = "... " + (gap < 0 ? end.replaceFirst("^[\\w.+/=-]++", "") : end.substring(gap + 1));
        }
        return said.isEmpty() ? how : how + ": " + Text.printable(said);
    }
}
