package dev.study.models.judge;

import dev.study.core.internal.io.Json;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** Writes numbers as JavaScript's {@code JSON.stringify} does, so that a prompt is the same in either language. */
final class JavaScriptNumbers {
    private JavaScriptNumbers() {}

    /** A copy that is fit only for writing. */
    static JsonNode in(JsonNode value) {
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.forEachEntry((key, member) -> copy.set(key, in(member)));
            return copy;
        }
        if (value.isArray()) {
            return Json.array()
                    .addAll(value.valueStream().map(JavaScriptNumbers::in).toList());
        }
        return value.isNumber()
                ? JsonNodeFactory.instance.rawValueNode(
                        new RawValue(text(value.numberValue().doubleValue())))
                : value;
    }

    private static String text(double number) {
        if (!Double.isFinite(number)) {
            return "null";
        }
        // The fewest digits that read back as the same number. Before Java 19, Double.toString may give more.
        var exact = new BigDecimal(number);
        BigDecimal shortest = IntStream.rangeClosed(1, 17)
                .mapToObj(digits -> exact.round(new MathContext(digits, RoundingMode.HALF_EVEN)))
                .filter(rounded -> Double.parseDouble(rounded.toString()) == number)
                .findFirst()
                .orElseThrow()
                .stripTrailingZeros();
        int exponent = shortest.precision() - shortest.scale() - 1;
        return exponent >= -6 && exponent < 21
                ? shortest.toPlainString()
                : shortest.toString().replace('E', 'e');
    }
}
