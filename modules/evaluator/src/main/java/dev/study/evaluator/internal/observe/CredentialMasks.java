package dev.study.evaluator.internal.observe;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.request.CredentialFields;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import dev.study.evaluator.internal.store.EvaluationWriter;
import dev.study.spi.internal.Text;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Masks the credentials in requests and facts. Each value has a numbered mask of its own, so that a judge can tell a
 * right password from a wrong one, and a collector can send a token back without having seen it.
 */
final class CredentialMasks {
    private static final Pattern MASK = Pattern.compile("\\[redacted \\d+, [\\d,]+ characters?]");

    /** In a reply, a field called "password" as often holds a message about one. */
    private static final Pattern ISSUED = Pattern.compile("(?=.*\\d)[\\w.~+/=:|$%-]{12,}");

    /** The value of each cookie in the joined {@code Set-Cookie} headers. */
    private static final Pattern COOKIE = Pattern.compile("((?:^|, )[^=;,\\s]++=\"?)([^;,\"\\s]++)");

    private final CredentialFields fields;
    private final Collection<RequirementsDocument> targets;
    private final EvaluationWriter writer;
    private final Map<String, String> masks = new HashMap<>();
    private final Map<String, String> values = new HashMap<>();
    private final Set<String> shown = new HashSet<>();

    CredentialMasks(CredentialFields fields, Collection<RequirementsDocument> targets, EvaluationWriter writer) {
        this.fields = fields;
        this.targets = targets;
        this.writer = writer;
    }

    /** The request as it is stored. {@code declared} says that it is the manifest's. */
    JsonNode inRequest(ObservationRequest request, boolean declared) {
        return everywhere(fields.replace(request.stored(), declared ? this::mask : this::maskIfNew));
    }

    /** A fact's content as it is stored. What it repeats of its request is taken from {@code request}, which is masked. */
    ObjectNode inFact(String channel, JsonNode request, ObjectNode content) {
        ObjectNode copy = Json.object().setAll(content);
        if (channel.equals("http")) {
            copy.set("path", request.path("path")).set("sent", sent(request));
            content.at("/headers/set-cookie")
                    .stringValueOpt()
                    .ifPresent(cookies -> copy.set(
                            "headers",
                            ((ObjectNode) content.path("headers"))
                                    .deepCopy()
                                    .put(
                                            "set-cookie",
                                            COOKIE.matcher(cookies)
                                                    .replaceAll(found -> Matcher.quoteReplacement(
                                                            found.group(1) + maskIfIssued(found.group(2)))))));
            content.path("body")
                    .stringValueOpt()
                    .ifPresent(body -> copy.put("body", fields.replaceIn(body, this::maskIfIssued)));
        }
        if (copy.has(ProbeResult.SCREENSHOT) && writer.secrets().foundIn(Json.text(copy.path("snapshot")))) {
            copy.put("screenshot", "left out, since the page holds a credential")
                    .remove(ProbeResult.SCREENSHOT);
        }
        return (ObjectNode) everywhere(copy);
    }

    /** A request's body, or its form with each file by its name. */
    private static JsonNode sent(JsonNode request) {
        if (!(request.at("/form/fields") instanceof ObjectNode fields)) {
            return request.path("body");
        }
        ObjectNode sent = fields.deepCopy();
        request.at("/form/files")
                .forEachEntry((name, files) -> files.forEach(
                        file -> sent.withArrayProperty(name).addObject().set("filename", file.path("filename"))));
        return sent;
    }

    /** An agent's request with the value in place of each mask. */
    JsonNode restored(JsonNode request) {
        return inTexts(
                request,
                text -> MASK.matcher(text)
                        .replaceAll(
                                found -> Matcher.quoteReplacement(values.getOrDefault(found.group(), found.group()))));
    }

    private String maskIfIssued(String value) {
        return ISSUED.matcher(value).matches() ? maskIfNew(value) : value;
    }

    /** Masking what the record already shows would hide nothing, and a judge could not match it with its source. */
    private String maskIfNew(String value) {
        if (masks.containsKey(value) || writer.secrets().foundIn(value)) {
            return mask(value);
        }
        if (shown.contains(value)
                || targets.stream().anyMatch(target -> target.holds(value))
                || writer.facts().stream()
                        .anyMatch(fact -> Json.string(writer.content(fact)).contains(value))) {
            shown.add(value);
            return value;
        }
        // A plain word turns up by chance, so it is masked only in its field.
        if (!value.matches("[A-Za-z]+")) {
            writer.secrets().add(value);
        }
        return mask(value);
    }

    private String mask(String value) {
        String mask = masks.computeIfAbsent(
                value,
                unused -> "[redacted " + (values.size() + 1) + ", "
                        + Text.count(value.codePointCount(0, value.length()), "character") + "]");
        values.put(mask, value);
        return mask;
    }

    /** A short value is masked only in a field. The writer would mask the others too, but without their numbers. */
    private JsonNode everywhere(JsonNode json) {
        if (masks.isEmpty()) {
            return json;
        }
        List<String> secrets = masks.keySet().stream()
                .filter(writer.secrets()::foundIn)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        return inTexts(json, text -> {
            String masked = fields.replaceIn(text, value -> masks.getOrDefault(value, value));
            for (String secret : secrets) {
                masked = masked.replace(secret, mask(secret));
            }
            return masked;
        });
    }

    private static JsonNode inTexts(JsonNode json, UnaryOperator<String> change) {
        if (json.isArray()) {
            return Json.array()
                    .addAll(json.valueStream()
                            .map(item -> inTexts(item, change))
                            .toList());
        }
        if (json.isObject()) {
            ObjectNode copy = Json.object();
            json.forEachEntry((key, value) -> copy.set(key, key.endsWith("Base64") ? value : inTexts(value, change)));
            return copy;
        }
        return json.isString() ? StringNode.valueOf(change.apply(json.asString())) : json;
    }
}
