package dev.study.core.internal.tree;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;

/** Reads the YAML and JSON files that users write. A file that cannot be read at all ends the check at once. */
public final class Documents {
    public static final int MAX_BYTES = 16 << 20;

    private Documents() {}

    public static Node read(Path file, Origin origin) {
        try (InputStream in = Files.newInputStream(file)) {
            return parse(in.readNBytes(MAX_BYTES + 1), origin);
        } catch (IOException e) {
            throw refusal(Unreadable.of(file, e), origin);
        }
    }

    /** Reads JSON when the origin's name ends in {@code .json}, else YAML. */
    public static Node parse(byte[] bytes, Origin origin) {
        try {
            String text = text(bytes);
            Optional<Node> root = origin.name().toLowerCase(Locale.ROOT).endsWith(".json")
                    ? json(text, origin)
                    : YamlDocument.read(text, origin);
            return root.orElseThrow(
                    () -> new Unreadable(1, "the file is empty", "write its keys and values, or name another file"));
        } catch (Unreadable e) {
            throw refusal(e, origin);
        }
    }

    /** A tree that was built in code. */
    public static Node of(JsonNode value, Origin origin) {
        try {
            return json(Json.pretty(value), origin).orElseThrow();
        } catch (JacksonException e) {
            throw refusal(JsonMistakes.explain(e, 1), origin);
        } catch (Unreadable e) {
            throw refusal(e, origin);
        }
    }

    private static StudyException refusal(Unreadable fault, Origin origin) {
        fault.report(origin);
        return origin.problems().refusal();
    }

    private static Unreadable tooLarge(long line) {
        return new Unreadable(line, "the file is larger than the limit of 16 MiB", "move its data into a dataset");
    }

    private static String text(byte[] bytes) {
        if (bytes.length > MAX_BYTES) {
            throw tooLarge(1);
        }
        var text = new StringWriter(bytes.length);
        try (var in = new UserText(new ByteArrayInputStream(bytes), Documents::tooLarge)) {
            in.transferTo(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static Optional<Node> json(String text, Origin origin) {
        try (JsonParser parser = Json.MAPPER.createParser(text)) {
            try {
                if (parser.nextToken() == null) {
                    return Optional.empty();
                }
                Node root = node(parser, origin, origin.name(), 1, 1);
                if (parser.nextToken() != null) {
                    throw new Unreadable(
                            line(parser),
                            "more follows the end of the JSON value",
                            "remove it, or look for a bracket that closes too early");
                }
                return Optional.of(root);
            } catch (JacksonException e) {
                throw JsonMistakes.explain(e, parser.currentLocation().getLineNr());
            }
        }
    }

    private static int line(JsonParser parser) {
        return parser.currentTokenLocation().getLineNr();
    }

    private static Node node(JsonParser parser, Origin origin, String name, int line, int depth) {
        if (!parser.currentToken().isStructStart()) {
            return Node.scalar(origin, line, name, Json.tree(parser));
        }
        if (depth > Json.MAX_DEPTH) {
            throw Unreadable.tooDeep(line);
        }
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Node> members = new LinkedHashMap<>();
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                int at = line(parser);
                parser.nextToken();
                add(members, node(parser, origin, key, at, depth + 1));
            }
            return Node.mapping(origin, line, name, members);
        }
        List<Node> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(node(parser, origin, name, line(parser), depth + 1));
        }
        return Node.list(origin, line, name, items);
    }

    static void add(Map<String, Node> members, Node member) {
        Node first = members.putIfAbsent(member.name(), member);
        if (first != null) {
            member.problem(
                    "duplicate key " + Text.quote(member.name()), "keep this one or the one on line " + first.line());
        }
    }
}
