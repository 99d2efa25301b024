package dev.study.adapter.internal;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** One message of the adapter protocol: a JSON object, held as plain Java values. */
final class ProtocolFrame {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    final Map<String, Object> members;

    ProtocolFrame() {
        this(new LinkedHashMap<>());
    }

    private ProtocolFrame(Map<String, Object> members) {
        this.members = members;
    }

    @SuppressWarnings("unchecked") // Every map that is read has text keys.
    static ProtocolFrame of(@Nullable Object object) {
        return new ProtocolFrame((Map<String, Object>) requireNonNull(object));
    }

    static ProtocolFrame parse(String line) {
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), line)) {
            parser.nextToken();
            return of(read(parser));
        }
    }

    ProtocolFrame with(String key, @Nullable Object value) {
        members.put(key, value);
        return this;
    }

    @Nullable
    Object get(String key) {
        return members.get(key);
    }

    String text(String key) {
        return (String) requireNonNull(get(key), key);
    }

    int id() {
        return (Integer) requireNonNull(get("id"));
    }

    ProtocolFrame part(String key) {
        return of(get(key));
    }

    /** The frame without its line feed. */
    byte[] bytes() {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), bytes)) {
            write(out, members);
        }
        return bytes.toByteArray();
    }

    private static @Nullable Object read(JsonParser parser) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, @Nullable Object> object = new LinkedHashMap<>();
                for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                    parser.nextToken();
                    object.put(name, read(parser));
                }
                yield object;
            }
            case START_ARRAY -> {
                List<@Nullable Object> array = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(read(parser));
                }
                yield array;
            }
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValueExact();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_NULL -> null;
            default -> parser.getString();
        };
    }

    private static void write(JsonGenerator out, @Nullable Object value) {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof CharSequence || value instanceof Character) {
            out.writeString(value.toString());
        } else if (value instanceof Enum<?> constant) {
            out.writeString(constant.name());
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Number number) {
            if (!(number instanceof BigDecimal || number instanceof BigInteger)
                    && !Double.isFinite(number.doubleValue())) {
                throw new IllegalArgumentException(number + " is not JSON");
            }
            out.writeNumber(number.toString());
        } else if (value instanceof Map<?, ?> map) {
            out.writeStartObject();
            for (Map.Entry<?, ?> member : map.entrySet()) {
                out.writeName(String.valueOf(member.getKey()));
                write(out, member.getValue());
            }
            out.writeEndObject();
        } else if (value instanceof Collection<?> items) {
            write(out, items.toArray());
        } else if (value.getClass().isArray()) {
            out.writeStartArray();
            for (int i = 0; i < Array.getLength(value); i++) {
                write(out, Array.get(value, i));
            }
            out.writeEndArray();
        } else if (value instanceof Record) {
            write(out, components(value));
        } else {
            throw new IllegalArgumentException("a " + value.getClass().getName()
                    + " is not JSON; use a map, list, record, string, number or boolean");
        }
    }

    private static Map<String, Object> components(Object value) {
        Map<String, Object> members = new LinkedHashMap<>();
        for (RecordComponent component : value.getClass().getRecordComponents()) {
            var accessor = component.getAccessor();
            try {
                accessor.setAccessible(true);
                members.put(component.getName(), accessor.invoke(value));
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException("cannot read " + accessor, e);
            }
        }
        return members;
    }
}
