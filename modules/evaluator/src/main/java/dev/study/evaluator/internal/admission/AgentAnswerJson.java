package dev.study.evaluator.internal.admission;

import dev.study.core.internal.io.Json;
import dev.study.evaluator.Fault;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.rules.RecordedFact;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * A JSON value in an agent's answer, with its JSON Pointer. Reading never throws: what is wrong is noted, so one pass
 * finds it all.
 */
public record AgentAnswerJson(JsonNode json, String place, List<Fault> faults) {
    private static final int LONGEST_ANSWER = 4 << 20;
    private static final int LONGEST_LIST = 10_000;
    private static final int MOST_FAULTS = 1_000;

    private static final int MOST_TOKENS = 500_000;

    /** An answer is scanned before it is held. Of a key that is given twice, one value would be dropped unseen. */
    private static final JsonFactory SCANNER = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Json.MAX_DEPTH)
                    .maxTokenCount(MOST_TOKENS)
                    .build())
            .build();

    /** Reads one JSON object, which may stand in a code fence as models are apt to put it. */
    public static AgentAnswerJson of(String answer) {
        var whole = new AgentAnswerJson(MissingNode.getInstance(), "", new ArrayList<>());
        if (answer.length() > LONGEST_ANSWER) {
            whole.fault("format", "the answer is longer than the limit of 4 MiB");
            return whole;
        }
        String text = answer.replaceFirst("\\A\uFEFF", "").strip();
        String[] fenced = text.split("(?mi)^```(json)?[ \\t]*\\r?$", -1);
        String body = fenced.length == 3 ? fenced[1] : text;
        try (JsonParser scan = SCANNER.createParser(ObjectReadContext.empty(), body)) {
            scan.nextToken();
            scan.skipChildren();
            JsonNode json = Json.parse(body);
            if (json.isObject()) {
                return new AgentAnswerJson(json, "", whole.faults);
            }
            whole.fault("format", "the answer is not a JSON object");
        } catch (StreamConstraintsException e) {
            whole.fault(
                    "format",
                    "the answer is above the limit of " + Text.count(MOST_TOKENS, "JSON token") + " or "
                            + Json.MAX_DEPTH + " levels, or has a key or a number of absurd length");
        } catch (JacksonException e) {
            whole.fault(
                    "format",
                    "the answer is not one JSON object: "
                            + Text.shorten(Text.line(String.valueOf(e.getOriginalMessage())), 200));
        }
        return whole;
    }

    public void fault(String code, String message) {
        if (faults.size() < MOST_FAULTS) {
            faults.add(new Fault(place, code, message));
        } else if (faults.size() == MOST_FAULTS) {
            faults.add(new Fault("", "format", "there are more than " + Text.count(MOST_FAULTS, "fault")));
        }
    }

    public boolean present() {
        return !json.isMissingNode() && !json.isNull();
    }

    public AgentAnswerJson get(String key) {
        return new AgentAnswerJson(
                json.path(key), place + "/" + key.replace("~", "~0").replace("/", "~1"), faults);
    }

    /** A misspelt key would otherwise drop what it says, such as an ambiguity. */
    public AgentAnswerJson only(String... keys) {
        if (!json.isObject()) {
            fault("format", "must be an object with " + String.join(", ", keys));
        }
        for (String key : json.propertyNames()) {
            if (!List.of(keys).contains(key)) {
                get(key).fault("format", "is an unknown key; " + Node.suggest(key, List.of(keys)));
            }
        }
        return this;
    }

    public List<AgentAnswerJson> items() {
        if (json.isArray() && json.size() <= LONGEST_LIST) {
            return IntStream.range(0, json.size())
                    .mapToObj(i -> new AgentAnswerJson(json.path(i), place + "/" + i, faults))
                    .toList();
        }
        if (present()) {
            fault("format", "must be a list of at most " + Text.count(LONGEST_LIST, "item"));
        }
        return List.of();
    }

    /** Nothing when it is absent or blank. */
    public Optional<String> optional() {
        if (present() && !json.isString()) {
            fault("format", "must be text");
        }
        return json.stringValueOpt().filter(text -> !text.isBlank());
    }

    public String text() {
        String text = json.stringValueOpt().orElse("");
        if (text.isBlank()) {
            fault("format", present() ? "must be text that is not blank" : "is missing");
        }
        return text;
    }

    /** One of the words, or else the first of them and a fault. */
    public String choice(String... words) {
        String word = json.stringValueOpt().orElse("");
        if (List.of(words).contains(word)) {
            return word;
        }
        fault("format", "must be " + (words.length > 1 ? "one of " : "") + String.join(", ", words));
        return words[0];
    }

    boolean flag() {
        if (!json.isBoolean()) {
            fault("format", "must be true or false");
        }
        return json.booleanValue(false);
    }

    Judgment judgment() {
        return Judgment.valueOf(choice("indeterminate", "pass", "fail").toUpperCase(Locale.ROOT));
    }

    /** The binding target that it names. */
    public Optional<RequirementsDocument> source(EvaluationState state) {
        String id = text();
        Optional<RequirementsDocument> target = state.target(id).filter(RequirementsDocument::binding);
        if (target.isEmpty() && !id.isBlank()) {
            fault(
                    "source",
                    Text.quote(id) + " is no binding source; "
                            + Node.suggest(
                                    id,
                                    state.targets().stream()
                                            .filter(RequirementsDocument::binding)
                                            .map(RequirementsDocument::id)
                                            .toList()));
        }
        return target;
    }

    /** The delivery fact that it names. */
    public Optional<RecordedFact> fact(EvaluationState state) {
        String ref = json.stringValueOpt().orElse("");
        Optional<RecordedFact> fact = state.fact(ref);
        if (fact.isEmpty()) {
            fault(ProposalRepair.REFERENCE, Text.quote(ref) + " is no fact of this evaluation; cite one like obs:2");
        } else if (fact.get().purpose() != RecordedFact.Purpose.DELIVERY) {
            fault(
                    ProposalRepair.REFERENCE,
                    ref + " has the purpose " + fact.get().purpose() + ", and only a delivery fact is evidence");
        }
        return fact.filter(found -> found.purpose() == RecordedFact.Purpose.DELIVERY);
    }
}
