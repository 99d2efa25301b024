package dev.study.models.internal.provider;

import dev.study.spi.Node;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.StringNode;

/**
 * A study's {@code room}: how many tokens a model has for a prompt and an answer.
 *
 * @param context the window, when the study declares one
 * @param output the cap that is written into a request that has none
 * @param recap the cap on a summary, when the built-in agent may summarise what no longer fits
 * @param think Ollama's switch or level for thinking
 * @param gradeCapped a reply cut at the cap is graded as it is, and is not a failure
 */
public record ContextWindow(
        @Nullable Long context,
        long output,
        long safety,
        @Nullable Long recap,
        @Nullable JsonNode think,
        boolean gradeCapped) {
    /** The usual cap for a hosted model. */
    static final long HOSTED_OUTPUT = 16_384;

    private static final long LARGEST = 1L << 40;

    /** Reads a study's room with an arm's own laid over it. Hosted models count their thinking as output, so get more. */
    public static ContextWindow read(Node room, boolean hosted) {
        room.only("context", "output", "safety", "recap", "think", "onLength");
        Long context = room.has("context") ? room.get("context").count(2, LARGEST, LARGEST) : null;
        long usual = usual(hosted).output();
        long output = room.get("output").count(1, LARGEST, context == null ? usual : Math.min(usual, context / 2));
        long safety = room.get("safety").count(0, LARGEST, 0);
        if (context != null && context - output - safety < 1) {
            room.get("context")
                    .problem(
                            "the room has no space for input: context %d less output %d and safety %d"
                                    .formatted(context, output, safety),
                            "raise context, or lower output or safety");
        }
        Long recap = room.has("recap") ? room.get("recap").count(1, LARGEST, 1) : null;
        boolean grade =
                room.get("onLength").choice("stop", List.of("stop", "grade")).equals("grade");
        return new ContextWindow(context, output, safety, recap, think(room.get("think")), grade);
    }

    /** The room of a caller that declares none. */
    public static ContextWindow usual(boolean hosted) {
        return new ContextWindow(null, hosted ? HOSTED_OUTPUT : 4_096, 0, null, null, false);
    }

    static @Nullable JsonNode think(Node think) {
        String level = think.text("").toLowerCase(Locale.ROOT);
        if (List.of("low", "medium", "high", "max").contains(level)) {
            return StringNode.valueOf(level);
        }
        return think.present() ? BooleanNode.valueOf(think.flag(false)) : null;
    }

    public ContextWindow withOutput(long cap) {
        return new ContextWindow(context, cap, safety, recap, think, gradeCapped);
    }

    /** The tokens that are left for a prompt, when the context is declared. */
    public OptionalLong forInput() {
        return context == null ? OptionalLong.empty() : OptionalLong.of(context - output - safety);
    }
}
