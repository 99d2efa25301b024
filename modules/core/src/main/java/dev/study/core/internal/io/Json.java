package dev.study.core.internal.io;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.JsonRecyclerPools;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** JSON as Study reads and writes it: members keep their order, and numbers their text. */
public final class Json {
    /** The deepest nesting that a user's file may have. */
    public static final int MAX_DEPTH = 200;

    /** A request or a reply wraps users' values in a few levels of its own, and a stored row in a few more. */
    private static final int WIRE_DEPTH = MAX_DEPTH + 10;

    private static final int STORED_DEPTH = WIRE_DEPTH + 10;

    private static final int LONGEST_PLAIN_INTEGER = 18;

    public static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    // Threads that read many small values would contend for the shared pool.
                    .recyclerPool(JsonRecyclerPools.threadLocalPool())
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(STORED_DEPTH)
                            .maxStringLength(Integer.MAX_VALUE)
                            .maxNameLength(Integer.MAX_VALUE)
                            .build())
                    .streamWriteConstraints(StreamWriteConstraints.builder()
                            .maxNestingDepth(2 * STORED_DEPTH)
                            .build())
                    .build())
            .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
            .changeDefaultVisibility(
                    rules -> rules.withVisibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE))
            .addModule(new SimpleModule()
                    .addDeserializer(JsonNode.class, new TreeReader())
                    .setDeserializerModifier(new RecordDeserializer.Modifier()))
            .build();

    // Trials start together. With these maps, one of them studies a type and the others wait for it.
    private static final Map<Class<?>, ObjectReader> READERS = new ConcurrentHashMap<>();
    private static final Map<Class<?>, ObjectWriter> WRITERS = new ConcurrentHashMap<>();

    private Json() {}

    /** Reads exactly one value, without the mapper's search for its type's reader at each call. */
    public static <T> T read(byte[] bytes, Class<T> type) {
        T value = reader(type).readValue(bytes);
        if (value == null) {
            throw new StreamReadException("it is null");
        }
        return value;
    }

    private static ObjectReader reader(Class<?> type) {
        return READERS.computeIfAbsent(type, unknown -> MAPPER.readerFor(unknown));
    }

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    /** Reads exactly one JSON value, or throws {@link JacksonException}. */
    public static JsonNode parse(String text) {
        return reader(JsonNode.class).readValue(text);
    }

    /** Reads exactly one JSON value, or throws {@link JacksonException}. */
    public static JsonNode parse(byte[] bytes) {
        return read(bytes, JsonNode.class);
    }

    /** The value, or a missing node when the text is not JSON or nests too deeply to be read back once it is stored. */
    public static JsonNode parseOrMissing(String text) {
        try {
            JsonNode value = parse(text);
            // Each level takes two characters.
            return text.length() <= 2 * WIRE_DEPTH || depth(value) <= WIRE_DEPTH ? value : MissingNode.getInstance();
        } catch (JacksonException notJson) {
            return MissingNode.getInstance();
        }
    }

    /** How many lists and mappings lie within one another. */
    public static int depth(JsonNode value) {
        int deepest = 0;
        for (JsonNode child : value) {
            deepest = Math.max(deepest, depth(child));
        }
        return value.isContainer() ? deepest + 1 : 0;
    }

    /** Reads the value that starts at the parser's current token. */
    public static JsonNode tree(JsonParser parser) {
        JsonToken token = parser.currentToken();
        return switch (token) {
            case START_OBJECT -> {
                ObjectNode object = object();
                for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                    parser.nextToken();
                    object.set(name, tree(parser));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = array();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(tree(parser));
                }
                yield array;
            }
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(parser);
            case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(token == JsonToken.VALUE_TRUE);
            case VALUE_NULL -> NullNode.getInstance();
            default -> StringNode.valueOf(parser.getString());
        };
    }

    private static JsonNode number(JsonParser parser) {
        String text = parser.getString();
        int digits = text.length() - (text.startsWith("-") ? 1 : 0);
        if (parser.hasToken(JsonToken.VALUE_NUMBER_INT) && digits <= LONGEST_PLAIN_INTEGER && !text.equals("-0")) {
            long value = Long.parseLong(text);
            return value == (int) value
                    ? JsonNodeFactory.instance.numberNode((int) value)
                    : JsonNodeFactory.instance.numberNode(value);
        }
        try {
            return DecimalNode.valueOf(new VerbatimNumber(text));
        } catch (NumberFormatException e) {
            throw new StreamReadException(parser, text + " is not a number that can be held exactly", e);
        }
    }

    /** Text as it is; any other value as JSON. */
    public static String text(JsonNode value) {
        return value.isString() ? value.stringValue() : string(value);
    }

    public static String string(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    public static byte[] bytes(Object value) {
        return WRITERS.computeIfAbsent(value.getClass(), type -> MAPPER.writerFor(type))
                .writeValueAsBytes(value);
    }

    /** Indented, and ended by a line feed. */
    public static String pretty(Object value) {
        return indenting().writeValueAsString(value) + "\n";
    }

    /** The same in UTF-8, for a value too large to be held as text as well. */
    public static byte[] prettyBytes(Object value) {
        var bytes = new ByteArrayOutputStream();
        indenting().writeValue(bytes, value);
        bytes.write('\n');
        return bytes.toByteArray();
    }

    private static ObjectWriter indenting() {
        var layout = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                        .withObjectEmptySeparator("")
                        .withArrayEmptySeparator(""))
                .withObjectIndenter(new DefaultIndenter("  ", "\n"));
        return MAPPER.writer().with(layout);
    }

    /** A record, list or map as a tree. */
    public static JsonNode of(Object value) {
        return parse(bytes(value));
    }

    /**
     * A value that a user's code declared, as a tree. {@code Map.of} and {@code HashMap} have no order, and may give
     * another in the next run, so their keys are sorted: a fingerprint must not depend on it.
     */
    public static JsonNode declared(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            ObjectNode object = object();
            Stream<? extends Map.Entry<?, ?>> members = map.entrySet().stream();
            (map instanceof LinkedHashMap
                            ? members
                            : members.sorted(Comparator.comparing(member -> String.valueOf(member.getKey()))))
                    .forEach(member -> object.set(String.valueOf(member.getKey()), declared(member.getValue())));
            return object;
        }
        if (value instanceof Collection<?> items) {
            return array().addAll(items.stream().map(Json::declared).toList());
        }
        if (value instanceof Path || value instanceof Duration) {
            return value instanceof Duration time ? of(time.toMillis()) : of(value.toString());
        }
        return value == null ? NullNode.getInstance() : of(value);
    }

    /** The SHA-256 of the value's compact JSON. */
    public static String digest(Object value) {
        return Sha256.of(bytes(value));
    }

    private static final class TreeReader extends ValueDeserializer<JsonNode> {
        @Override
        public JsonNode deserialize(JsonParser parser, DeserializationContext context) {
            return tree(parser);
        }

        @Override
        public JsonNode getNullValue(DeserializationContext context) {
            return NullNode.getInstance();
        }
    }
}
