package dev.study.interchange.internal.promptfoo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds the YAML of the study file that a translation gives. Its criteria are kept as text, since there may be one for
 * each of 100,000 tests.
 */
final class StudyYamlBuilder {
    /** The rest of a study file's room is for the comments at its top. */
    private static final int LARGEST = DocumentReader.MAX_BYTES - (1 << 20);

    private static final DumpSettings SETTINGS = DumpSettings.builder()
            .setDefaultFlowStyle(FlowStyle.BLOCK)
            .setSplitLines(false)
            .build();

    private final PromptfooConfig config;

    /** By test, as JSON. */
    private final Map<String, String> criteria = new LinkedHashMap<>();

    private String first = "";
    private boolean alike = true;
    private long characters;

    StudyYamlBuilder(PromptfooConfig config) {
        this.config = config;
    }

    void add(String test, JsonNode criterion) {
        String json = Json.string(criterion);
        first = criteria.isEmpty() ? json : first;
        alike &= json.equals(first);
        criteria.put(test, alike ? first : json);
        characters += json.length();
        if (!alike) {
            requireRoom(characters);
        }
    }

    int tests() {
        return criteria.size();
    }

    /** Tests that are all graded alike share one criterion. */
    String yaml(ObjectNode study) {
        var yaml = new StringBuilder(dump(study)).append("criteria:\n");
        if (alike) {
            yaml.append(dump(List.of(Json.parse(first))));
        } else {
            criteria.forEach((test, json) -> yaml.append(
                    dump(List.of(Json.object().put("scenario", test).setAll((ObjectNode) Json.parse(json))))));
        }
        String text = yaml.toString();
        requireRoom(text.getBytes(UTF_8).length);
        return text;
    }

    private String dump(Object value) {
        String json = config.masked(Json.string(value), "the study");
        return new Dump(SETTINGS).dumpToString(Json.MAPPER.readValue(json, Object.class));
    }

    private static void requireRoom(long size) {
        if (size > LARGEST) {
            throw StudyException.config(
                    "the configuration's assertions pass the limit of 15 MiB" + "\n  fix: import its tests in parts");
        }
    }

    static String comment(String heading, List<String> lines) {
        return lines.isEmpty()
                ? ""
                : "# " + heading + "\n"
                        + lines.stream().map(line -> "#   " + line + "\n").collect(Collectors.joining()) + "\n";
    }
}
