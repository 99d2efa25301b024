package dev.study.core.internal.document;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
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
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;

/** Reads the YAML and JSON files that users write. A file that cannot be read at all ends the check at once. */
public final class DocumentReader {
    public static final int MAX_BYTES = 16 << 20;

    private DocumentReader() {}

    public static Node read(Path file, DocumentOrigin origin) {
        try (InputStream in = Files.newInputStream(file)) {
            return parse(in.readNBytes(MAX_BYTES + 1), origin);
        } catch (IOException e) {
            throw refusal(UnreadableFileException.of(file, e), origin);
        }
    }

    /** Reads JSON when the origin's name ends in {@code .json}, else YAML. */
    public static Node parse(byte[] bytes, DocumentOrigin origin) {
        return refusing(origin, () -> {
            String text = text(bytes);
            return origin.name().toLowerCase(Locale.ROOT).endsWith(".json")
                    ? json(Json.MAPPER.createParser(text), origin, Json.MAX_DEPTH)
                    : YamlTreeBuilder.read(text, origin);
        });
    }

    /**
     * Reads JSON that Study wrote from a user's files. Their limits do not apply, since it is indented, has its aliases
     * written out, and may join many files.
     */
    public static Node stored(Path file, DocumentOrigin origin) {
        try (InputStream in = Files.newInputStream(file)) {
            return refusing(origin, () -> json(Json.MAPPER.createParser(in), origin, Integer.MAX_VALUE));
        } catch (IOException e) {
            throw refusal(UnreadableFileException.of(file, e), origin);
        }
    }

    /** A tree that was built in code. */
    public static Node of(JsonNode value, DocumentOrigin origin) {
        return refusing(origin, () -> json(Json.MAPPER.createParser(Json.pretty(value)), origin, Json.MAX_DEPTH));
    }

    private static Node refusing(DocumentOrigin origin, Supplier<Optional<Node>> reading) {
        try {
            return reading.get()
                    .orElseThrow(() -> new UnreadableFileException(
                            1, "the file is empty", "write its keys and values, or name another file"));
        } catch (JacksonException e) {
            throw refusal(JsonErrorExplainer.explain(e, 1), origin);
        } catch (UnreadableFileException e) {
            throw refusal(e, origin);
        }
    }

    private static StudyException refusal(UnreadableFileException fault, DocumentOrigin origin) {
        fault.report(origin);
        return StudyException.config(origin.problems().describe());
    }

    private static UnreadableFileException tooLarge(long line) {
        return new UnreadableFileException(
                line, "the file is larger than the limit of 16 MiB", "move its data into a dataset");
    }

    private static String text(byte[] bytes) {
        if (bytes.length > MAX_BYTES) {
            throw tooLarge(1);
        }
        var text = new StringWriter(bytes.length);
        try (var in = new StrictTextReader(new ByteArrayInputStream(bytes), DocumentReader::tooLarge).refusingFence()) {
            in.transferTo(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static Optional<Node> json(JsonParser parser, DocumentOrigin origin, int levels) {
        try (parser) {
            try {
                if (parser.nextToken() == null) {
                    return Optional.empty();
                }
                Node root = node(parser, origin, origin.name(), 1, levels);
                if (parser.nextToken() != null) {
                    throw new UnreadableFileException(
                            line(parser),
                            "more follows the end of the JSON value",
                            "remove it, or look for a bracket that closes too early");
                }
                return Optional.of(root);
            } catch (JacksonException e) {
                throw JsonErrorExplainer.explain(e, parser.currentLocation().getLineNr());
            }
        }
    }

    private static int line(JsonParser parser) {
        return parser.currentTokenLocation().getLineNr();
    }

    /** {@code levels} is how deep the value may nest. */
    private static Node node(JsonParser parser, DocumentOrigin origin, String name, int line, int levels) {
        if (!parser.currentToken().isStructStart()) {
            return Node.scalar(origin, line, name, Json.tree(parser));
        }
        if (levels == 0) {
            throw UnreadableFileException.tooDeep(line);
        }
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Node> members = new LinkedHashMap<>();
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                int at = line(parser);
                parser.nextToken();
                add(members, node(parser, origin, key, at, levels - 1));
            }
            return Node.mapping(origin, line, name, members);
        }
        List<Node> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(node(parser, origin, name, line(parser), levels - 1));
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
