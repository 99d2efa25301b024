package dev.study.drivers.internal.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.io.Json;
import dev.study.core.meter.Reading;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.spi.Node;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/**
 * Estimates a request's size in tokens without a tokenizer, and adjusts the estimate by the scale and overhead that the
 * study declares under {@code gauge}.
 */
record TokenEstimator(BigDecimal scale, long overhead) {
    static final TokenEstimator PLAIN = new TokenEstimator(BigDecimal.ONE, 0);

    private static final int BYTES_IN_A_TOKEN = 4;
    private static final int PER_MESSAGE = 4;

    /** The low end of what models count, since too high a guess would stop a request that fits. */
    private static final int PER_IMAGE = 256;

    private static final BigDecimal LARGEST_SCALE = BigDecimal.valueOf(1000);

    static TokenEstimator read(Node gauge) {
        Node typed = gauge.only("scale", "overhead").get("scale");
        BigDecimal scale = typed.decimal().orElse(BigDecimal.ONE);
        if (scale.signum() == 0 || scale.compareTo(LARGEST_SCALE) > 0) {
            typed.problem("\"scale\" must be above 0 and at most 1,000", "write it like 1.2");
            scale = BigDecimal.ONE;
        }
        return new TokenEstimator(
                scale.stripTrailingZeros(), gauge.get("overhead").count(0, 1L << 40, 0));
    }

    Reading measure(Chat chat, String digest) {
        List<Long> messages = new ArrayList<>();
        if (chat.system() != null) {
            messages.add(PER_MESSAGE + tokens(chat.system()));
        }
        chat.messages().forEach(message -> messages.add(tokens(message)));
        long tools = chat.tools().isEmpty() ? 0 : tokens(Json.string(chat.tools()));
        long schema = chat.schema() == null ? 0 : tokens(Json.string(chat.schema()));
        long estimate = new Reading(messages, tools, schema, 0, digest).estimate();
        long scaled = scale.multiply(BigDecimal.valueOf(estimate))
                .setScale(0, RoundingMode.CEILING)
                .longValue();
        return new Reading(messages, tools, schema, scaled + overhead, digest);
    }

    static long tokens(Message message) {
        if (message instanceof Message.User user) {
            return PER_MESSAGE
                    + tokens(user.text())
                    + (long) PER_IMAGE * user.images().size();
        }
        if (message instanceof Message.Assistant assistant) {
            long tokens = PER_MESSAGE + tokens(assistant.text());
            for (var call : assistant.calls()) {
                tokens += tokens(call.name() + Json.text(call.arguments()));
            }
            return tokens;
        }
        return PER_MESSAGE + tokens(((Message.ToolResult) message).text());
    }

    static long tokens(String text) {
        return (text.getBytes(UTF_8).length + BYTES_IN_A_TOKEN - 1L) / BYTES_IN_A_TOKEN;
    }
}
