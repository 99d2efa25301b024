package dev.study.core.internal.tree;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLAnchorReplayingFactory;

/** Reads the YAML and JSON files that users write. A file that cannot be read at all ends the check at once. */
public final class Documents {
    public static final int MAX_BYTES = 16 << 20;

    private Documents() {}

    public static Node read(Path file, Origin origin) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                origin.problems().add(origin.name(), 1, "the file is larger than 16 MiB", "move its data into a dataset");
                throw origin.problems().refusal();
            }
            return parse(Files.readAllBytes(file), origin);
        } catch (IOException e) {
            origin.problems().add(origin.name(), 1, "cannot read it: " + Text.reason(e), "check the path");
            throw origin.problems().refusal();
        }
    }

    /** Reads JSON when the origin's name ends in {@code .json}, else YAML. */
    public static Node parse(byte[] bytes, Origin origin) {
        boolean json = origin.name().toLowerCase(Locale.ROOT).endsWith(".json");
        try (JsonParser parser = json
                ? Json.MAPPER.createParser(bytes)
                : new YAMLAnchorReplayingFactory().createParser(ObjectReadContext.empty(), bytes)) {
            if (parser.nextToken() == null) {
                origin.problems().add(origin.name(), 1, "the file is empty", "study init writes one to start from");
                throw origin.problems().refusal();
            }
            return node(parser, origin, origin.name(), 1);
        } catch (JacksonException e) {
            origin.problems().add(origin.name(), e.getLocation() == null ? 1 : e.getLocation().getLineNr(), Text.reason(e), "mend the syntax");
            throw origin.problems().refusal();
        }
    }

    /** A tree that was built in code. */
    public static Node of(JsonNode value, Origin origin) {
        try (JsonParser parser = Json.MAPPER.createParser(Json.pretty(value))) {
            parser.nextToken();
            return node(parser, origin, origin.name(), 1);
        }
    }

    private static Node node(JsonParser parser, Origin origin, String name, int line) {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Node> members = new LinkedHashMap<>();
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                int at = parser.currentTokenLocation().getLineNr();
                parser.nextToken();
                Node member = node(parser, origin, key, at);
                Node first = members.putIfAbsent(key, member);
                if (first != null) {
                    member.problem("duplicate key " + Text.quote(key), "keep this one or the one on line " + first.line());
                }
            }
            return Node.mapping(origin, line, name, members);
        }
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Node> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(node(parser, origin, name, parser.currentTokenLocation().getLineNr()));
            }
            return Node.list(origin, line, name, items);
        }
        return Node.scalar(origin, line, name, Json.tree(parser));
    }
}
