package dev.study.core.internal.document;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.io.Json;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/**
 * Builds a tree from the YAML parser's events. A bare word is a number, a boolean or null only where JSON would read it
 * so, which leaves {@code 007}, {@code no} and {@code ~} as text.
 */
final class YamlTreeBuilder {
    private static final Pattern JSON_WORD =
            Pattern.compile("true|false|null|-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][-+]?\\d++)?");
    private static final String STANDARD_TAG = "tag:yaml.org,2002:";
    private static final Set<String> TAGS = Set.of("str", "int", "float", "bool", "null", "map", "seq", "merge");

    /** Each becomes an object when it is read back, however short its text. */
    private static final int MOST_ALIASED = 1_000_000;

    /** What an alias stands for. {@code size} is about its length when written out. */
    private record Anchored(Node node, long size, long values, int height) {}

    private final Parser parser;
    private final DocumentOrigin origin;
    private final Map<String, Anchored> anchors = new HashMap<>();

    /** One copy of each key, which every item of a long list repeats. */
    private final Map<String, String> keys = new HashMap<>();

    /** Slips that leave the file readable. They are reported unless a syntax error, their likely cause, follows. */
    private final List<UnreadableFileException> slips = new ArrayList<>();

    private long size;
    private long values;
    private long aliased;
    private int deepest;

    private YamlTreeBuilder(String text, DocumentOrigin origin) {
        // The parser copies a line that is longer than its buffer again for every refill.
        int room = text.lines().mapToInt(String::length).max().orElse(0) + 1024;
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                .setBufferSize(room)
                .build();
        // It overruns a buffer that is full to the end with half a surrogate pair, so the last place stays free.
        var source = new StringReader(text) {
            @Override
            public int read(char[] to, int offset, int length) throws IOException {
                return super.read(to, offset, Math.min(length, room - 1));
            }
        };
        this.parser = new ParserImpl(settings, new StreamReader(settings, source));
        this.origin = origin;
    }

    /** Empty when the text holds no value. */
    static Optional<Node> read(String text, DocumentOrigin origin) {
        try {
            return new YamlTreeBuilder(text, origin).root();
        } catch (YamlEngineException e) {
            throw YamlErrorExplainer.explain(e, text);
        } catch (NumberFormatException e) {
            // The parser lets this out for an eight-digit escape that is far past the end of Unicode.
            throw YamlErrorExplainer.badEscape(YamlErrorExplainer.lineAt(text, text.indexOf("\\U")));
        }
    }

    private Optional<Node> root() {
        Node root = null;
        while (parser.hasNext()) {
            if (parser.next() instanceof NodeEvent event && !isEmpty(event)) {
                if (root != null) {
                    throw new UnreadableFileException(
                            line(event),
                            "a second YAML document starts here",
                            "remove the --- above it, or give it a file of its own");
                }
                root = node(event, origin.name(), 1, 1);
            }
        }
        slips.forEach(slip -> slip.report(origin));
        return Optional.ofNullable(root);
    }

    private Node node(Event event, String name, int line, int depth) {
        if (event instanceof AliasEvent alias) {
            return alias(alias, name, line, depth);
        }
        long sizeBefore = size++;
        long valuesBefore = values++;
        int deepestBefore = deepest;
        deepest = depth - 1;
        Node node;
        if (event instanceof ScalarEvent scalar) {
            node = Node.scalar(origin, line, name, scalar(scalar));
        } else {
            checkTag(((CollectionStartEvent) event).getTag(), event);
            reach(depth, event);
            node = event.getEventId() == Event.ID.MappingStart
                    ? mapping((CollectionStartEvent) event, name, line, depth)
                    : list(name, line, depth);
        }
        ((NodeEvent) event).getAnchor().map(Anchor::getValue).ifPresent(anchor -> {
            if (isEmpty(event)) {
                slip(
                        event,
                        "YAML reads " + Text.quote("&" + anchor) + " as an anchor, not as text",
                        "put it in quotes");
            }
            anchors.put(anchor, new Anchored(node, size - sizeBefore, values - valuesBefore, deepest - depth + 1));
        });
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    private void reach(int depth, Event event) {
        if (depth > Json.MAX_DEPTH) {
            throw UnreadableFileException.tooDeep(line(event));
        }
        deepest = Math.max(deepest, depth);
    }

    /** The value stands at the alias's line. What is inside it keeps the lines on which it was written. */
    private Node alias(AliasEvent alias, String name, int line, int depth) {
        String anchor = alias.getAlias().getValue();
        Anchored target = anchors.get(anchor);
        if (target == null) {
            throw new UnreadableFileException(
                    line(alias),
                    "the alias " + Text.quote("*" + anchor) + " names no anchor that ends above it",
                    "put text that starts with * in quotes, or declare the anchor first");
        }
        size += target.size();
        values += target.values();
        aliased += target.values();
        if (size > DocumentReader.MAX_BYTES || aliased > MOST_ALIASED) {
            throw new UnreadableFileException(
                    line(alias),
                    "aliases make the file larger than the limit of 16 MiB, or repeat more than 1,000,000 values",
                    "use fewer aliases, or move the data into a dataset");
        }
        reach(depth - 1 + target.height(), alias);
        return target.node().at(line, name);
    }

    private Node list(String name, int line, int depth) {
        List<Node> items = new ArrayList<>();
        for (Event item = parser.next(); item.getEventId() != Event.ID.SequenceEnd; item = parser.next()) {
            items.add(node(item, name, line(item), depth + 1));
        }
        return Node.list(origin, line, name, items);
    }

    private Node mapping(CollectionStartEvent start, String name, int line, int depth) {
        Map<String, Node> own = new LinkedHashMap<>();
        Map<String, Node> all = new LinkedHashMap<>();
        String template = null;
        for (Event event = parser.next(); event.getEventId() != Event.ID.MappingEnd; event = parser.next()) {
            JsonNode key = node(event, name, line(event), depth + 1).json();
            String word =
                    event instanceof ScalarEvent scalar ? scalar.getValue() : key.isContainer() ? "" : Json.text(key);
            word = keys.computeIfAbsent(word, Function.identity());
            boolean plain = event instanceof ScalarEvent scalar && scalar.isPlain();
            Event valueEvent = parser.next();
            Node value = node(valueEvent, word, line(event), depth + 1);
            if (key.isObject() && key.size() == 1 && isEmpty(valueEvent)) {
                template = "{{" + key.propertyNames().iterator().next() + "}}";
                slip(
                        event,
                        "YAML reads an unquoted " + Text.line(Text.shorten(template, 80)) + " as a mapping",
                        "put the template in quotes: " + Text.quote(template));
            } else if (key.isContainer()) {
                slip(event, "a key must be text, not a list or a mapping", "put it in quotes");
            } else if (plain && word.equals("<<")) {
                merge(value, all);
            } else {
                if (plain && start.isFlow() && word.contains(":") && isEmpty(valueEvent)) {
                    slip(
                            event,
                            "YAML reads " + Text.quote(word) + " as one key with no value",
                            "put a space after the colon");
                }
                DocumentReader.add(own, value);
                all.put(word, requireNonNull(own.get(word)));
            }
        }
        // Reading on with the template that was meant finds the file's other mistakes, and no false ones.
        return template != null && all.isEmpty()
                ? Node.scalar(origin, line, name, StringNode.valueOf(template))
                : Node.mapping(origin, line, name, all);
    }

    /** A mapping's own keys win over merged ones, and an earlier merged mapping over a later. */
    private void merge(Node value, Map<String, Node> into) {
        for (Node source : value.json().isArray() ? value.items() : List.of(value)) {
            if (source.json().isObject()) {
                source.members().forEach(into::putIfAbsent);
            } else {
                source.problem("<< can merge only mappings", "write <<: *name, where &name marks a mapping");
            }
        }
    }

    private JsonNode scalar(ScalarEvent event) {
        String text = event.getValue();
        size += text.length();
        checkTag(event.getTag(), event);
        boolean bare = event.getTag().map(tag -> !tag.endsWith(":str")).orElse(event.isPlain());
        if (text.isEmpty() && (event.isFolded() || event.isLiteral())) {
            slip(
                    event,
                    "| and > start a block of text, and this one is empty",
                    "indent the text on the lines below, or put the value in quotes");
        }
        if (!bare) {
            return StringNode.valueOf(text);
        }
        if (text.isEmpty()) {
            return NullNode.getInstance();
        }
        if (YamlErrorExplainer.CURLY_QUOTES.indexOf(text.charAt(0)) >= 0) {
            slip(
                    event,
                    "curly quotes do not quote in YAML: " + Text.quote(text),
                    "type straight quotes (\"); to keep curly ones in the text, put straight ones around them");
        } else if (text.charAt(0) == YamlErrorExplainer.NO_BREAK_SPACE) {
            slip(
                    event,
                    "a non-breaking space stands before "
                            + Text.quote(text.replace(YamlErrorExplainer.NO_BREAK_SPACE, ' ')
                                    .strip()),
                    "type ordinary spaces");
        }
        JsonNode typed = JSON_WORD.matcher(text).matches() ? Json.parseOrMissing(text) : MissingNode.getInstance();
        return typed.isMissingNode() ? StringNode.valueOf(text) : typed;
    }

    private void checkTag(Optional<String> tag, Event event) {
        tag.map(name -> name.replace(STANDARD_TAG, "!!"))
                .filter(name -> !name.startsWith("!!") || !TAGS.contains(name.substring(2)))
                .ifPresent(name -> slip(
                        event,
                        "YAML reads " + Text.quote(name) + " as a tag, which has no meaning here",
                        "put text that starts with ! in quotes"));
    }

    private void slip(Event event, String what, String fix) {
        slips.add(new UnreadableFileException(line(event), what, fix));
    }

    private static boolean isEmpty(Event event) {
        return event instanceof ScalarEvent scalar
                && scalar.isPlain()
                && scalar.getValue().isEmpty();
    }

    private static int line(Event event) {
        return event.getStartMark().map(mark -> mark.getLine() + 1).orElse(1);
    }
}
