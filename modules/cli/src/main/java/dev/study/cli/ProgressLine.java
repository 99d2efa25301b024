package dev.study.cli;

import dev.study.core.Control;
import dev.study.core.Progress;
import dev.study.spi.internal.Text;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;

/** Shows a run's progress on stderr: one line drawn again and again on a screen, and a new line now and then in a log. */
final class ProgressLine implements Consumer<Progress> {
    private static final long LOG_EVERY_MILLIS = 10_000;
    static final String ERASE = "\r\033[K";

    private final CommandContext terminal;
    private final String heading;
    private long loggedAt;
    private List<String> loggedWaitingFor = List.of();

    private ProgressLine(CommandContext terminal, String heading) {
        this.heading = heading;
        this.terminal = terminal;
    }

    /** Runs {@code work} with its progress shown and the user's interruptions routed to it. */
    static <T> T during(CommandContext terminal, Function<Control, T> work) {
        return during(terminal, "", work);
    }

    static <T> T during(CommandContext terminal, String heading, Function<Control, T> work) {
        var control = new Control(new ProgressLine(terminal, heading));
        Runnable restore = terminal.interrupts().apply(control, terminal.err());
        try {
            return work.apply(control);
        } finally {
            restore.run();
            terminal.err().print(terminal.live() ? ERASE : "");
        }
    }

    @Override
    public void accept(Progress progress) {
        if (terminal.live()) {
            terminal.err().print(ERASE + heading + text(progress));
        } else if (progress.elapsed() - loggedAt >= LOG_EVERY_MILLIS
                || progress.done() == progress.total()
                || (loggedWaitingFor.isEmpty() && !progress.waitingFor().isEmpty())) {
            loggedWaitingFor = progress.waitingFor();
            loggedAt = progress.elapsed();
            terminal.err().println(heading + text(progress));
        }
    }

    static String text(Progress progress) {
        var line = new StringJoiner(", ")
                .add(String.format(Locale.ROOT, "%,d/%,d trials", progress.done(), progress.total()))
                .add(String.format(Locale.ROOT, "%,d failed", progress.failures()));
        if (progress.inFlight() > 0) {
            line.add(String.format(Locale.ROOT, "%,d in flight", progress.inFlight()));
        }
        if (progress.calls() > 0) {
            line.add(Text.count(progress.tokens(), "token"));
        }
        if (progress.usd().signum() > 0) {
            line.add("$" + progress.usd().setScale(4, RoundingMode.UP).toPlainString());
        }
        int ran = progress.done() - progress.earlier();
        if (!progress.waitingFor().isEmpty()) {
            line.add("paused: waiting for " + Text.line(String.join(" and ", progress.waitingFor())));
        } else if (ran > 0 && progress.done() < progress.total()) {
            long seconds = progress.elapsed() * (progress.total() - progress.done()) / ran / 1000 + 1;
            line.add("about "
                    + (seconds < 120 ? seconds + " s" : seconds < 7200 ? seconds / 60 + " min" : seconds / 3600 + " h")
                    + " left");
        }
        return line.toString();
    }
}
