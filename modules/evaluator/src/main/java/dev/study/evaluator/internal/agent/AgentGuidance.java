package dev.study.evaluator.internal.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.Sha256;
import dev.study.evaluator.Turn.Phase;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The instructions that agents are given in each phase. They decide how good the verdicts are, so their digest is part
 * of the evaluator's identity.
 */
public final class AgentGuidance {
    private static final List<String> PARTS = List.of(
            "evidence",
            "collect",
            "supplement",
            "judge",
            "review",
            "final",
            "repair",
            "counter-review",
            "own",
            "command",
            "model");

    private AgentGuidance() {}

    /** @param own the user's text, which may be empty */
    public static String of(Phase phase, String own) {
        return own.isBlank() ? builtIn(phase) : builtIn(phase) + "\n" + resource("own.md") + "\n" + own.strip() + "\n";
    }

    private static String builtIn(Phase phase) {
        return join(
                switch (phase) {
                    case COLLECT -> List.of("evidence", "collect");
                    case SUPPLEMENT -> List.of("evidence", "collect", "supplement");
                    case REVIEW, FINAL, COUNTER_REVIEW -> List.of("evidence", "judge", phase.toString());
                    case REPAIR -> List.of("repair");
                });
    }

    public static String whole() {
        return join(PARTS);
    }

    public static String digest() {
        return Sha256.of(whole().getBytes(UTF_8));
    }

    private static String join(List<String> parts) {
        return parts.stream().map(part -> resource(part + ".md")).collect(Collectors.joining("\n"));
    }

    static String resource(String name) {
        try (InputStream in = requireNonNull(AgentGuidance.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
