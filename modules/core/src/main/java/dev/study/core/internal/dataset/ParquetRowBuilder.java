package dev.study.core.internal.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.temporal.JulianFields;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Builds a JSON row from the values that Parquet's reader hands over, and refuses one as soon as it is too large. */
final class ParquetRowBuilder extends RecordMaterializer<ObjectNode> {
    /** What any value counts towards a row's size, besides its text. */
    private static final int VALUE_BYTES = 8;

    private final Group root;
    private int line;
    private long bytes;

    ParquetRowBuilder(MessageType schema) {
        root = new Group(schema, whole -> {});
    }

    /** Gives the row's number, from 1. */
    int startRow() {
        bytes = 0;
        return ++line;
    }

    @Override
    public ObjectNode getCurrentRecord() {
        return root.fields;
    }

    @Override
    public GroupConverter getRootConverter() {
        return root;
    }

    private void count(long more) {
        bytes += more;
        if (bytes > DocumentReader.MAX_BYTES) {
            throw DatasetFile.rowTooLarge(line);
        }
    }

    /** A struct, a list or a map. */
    private final class Group extends GroupConverter {
        private final GroupType type;
        private final Consumer<JsonNode> parent;
        private final List<Converter> children = new ArrayList<>();
        private ObjectNode fields = Json.object();

        Group(GroupType type, Consumer<JsonNode> parent) {
            this.type = type;
            this.parent = parent;
            for (Type field : type.getFields()) {
                Consumer<JsonNode> put = value -> put(field, value);
                children.add(
                        field.isPrimitive()
                                ? new Value(field.asPrimitiveType(), put)
                                : new Group(field.asGroupType(), put));
            }
        }

        private void put(Type field, JsonNode value) {
            count(VALUE_BYTES);
            if (fields.get(field.getName()) instanceof ArrayNode repeated) {
                repeated.add(value);
            } else {
                fields.set(field.getName(), value);
            }
        }

        @Override
        public Converter getConverter(int index) {
            return children.get(index);
        }

        @Override
        public void start() {
            fields = Json.object();
            for (Type field : type.getFields()) {
                fields.set(
                        field.getName(),
                        field.isRepetition(Type.Repetition.REPEATED) ? Json.array() : NullNode.getInstance());
            }
        }

        @Override
        public void end() {
            LogicalTypeAnnotation kind = type.getLogicalTypeAnnotation();
            if (kind instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
                parent.accept(list(type.getType(0)));
            } else if (kind instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation) {
                parent.accept(map(type.getType(0).asGroupType()));
            } else {
                parent.accept(fields);
            }
        }

        /** Today's writers wrap each item in a group of one field. The format names the older layouts that do not. */
        private JsonNode list(Type item) {
            JsonNode items = fields.path(item.getName());
            if (item.isPrimitive()
                    || item.asGroupType().getFieldCount() != 1
                    || item.getName().equals("array")
                    || item.getName().equals(type.getName() + "_tuple")) {
                return items;
            }
            ArrayNode unwrapped = Json.array();
            items.forEach(wrapper -> unwrapped.add(wrapper.iterator().next()));
            return unwrapped;
        }

        private JsonNode map(GroupType pair) {
            ObjectNode map = Json.object();
            for (JsonNode entry : fields.path(pair.getName())) {
                map.set(
                        Json.text(entry.path(pair.getFieldName(0))),
                        pair.getFieldCount() > 1 ? entry.path(pair.getFieldName(1)) : NullNode.getInstance());
            }
            return map;
        }
    }

    /** The library writes out dates, times, decimals and unsigned numbers by their column's type. */
    private final class Value extends PrimitiveConverter {
        private final PrimitiveType type;
        private final Consumer<JsonNode> parent;
        private final boolean numeric;

        Value(PrimitiveType type, Consumer<JsonNode> parent) {
            this.type = type;
            this.parent = parent;
            LogicalTypeAnnotation kind = type.getLogicalTypeAnnotation();
            numeric = kind == null
                    || kind instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation
                    || kind instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation
                    || kind instanceof LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
        }

        @Override
        public void addBoolean(boolean value) {
            parent.accept(BooleanNode.valueOf(value));
        }

        @Override
        public void addInt(int value) {
            add(type.stringifier().stringify(value));
        }

        @Override
        public void addLong(long value) {
            add(type.stringifier().stringify(value));
        }

        @Override
        public void addFloat(float value) {
            add(Float.toString(value));
        }

        @Override
        public void addDouble(double value) {
            add(Double.toString(value));
        }

        @Override
        public void addBinary(Binary value) {
            count(value.length());
            if (type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT96) {
                parent.accept(StringNode.valueOf(oldTimestamp(value.toByteBuffer())));
            } else if (type.getLogicalTypeAnnotation() == null) {
                parent.accept(StringNode.valueOf(textOrBase64(value)));
            } else {
                add(type.stringifier().stringify(value));
            }
        }

        private void add(String written) {
            if (!numeric || written.endsWith("Infinity")) {
                parent.accept(StringNode.valueOf(written));
            } else {
                parent.accept(written.equals("NaN") ? NullNode.getInstance() : Json.parse(written));
            }
        }
    }

    /** Spark's: the nanoseconds of the day, then the Julian day. */
    private static String oldTimestamp(ByteBuffer value) {
        long nanos = value.order(ByteOrder.LITTLE_ENDIAN).getLong();
        return LocalDate.EPOCH
                .with(JulianFields.JULIAN_DAY, value.getInt())
                .atStartOfDay()
                .plusNanos(nanos)
                .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME);
    }

    private static String textOrBase64(Binary value) {
        try {
            return UTF_8.newDecoder().decode(value.toByteBuffer()).toString();
        } catch (CharacterCodingException notText) {
            return Base64.getEncoder().encodeToString(value.getBytes());
        }
    }
}
