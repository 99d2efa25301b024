package dev.study.core.internal.io;

import java.lang.reflect.Constructor;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.io.SerializedString;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.bean.BeanDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.introspect.AnnotatedConstructor;

/**
 * Reads Study's own records as Jackson does, at about half the cost. It expects members in the order they are written,
 * and so seldom looks a name up, and it calls the constructor without adapting a method handle for each value.
 */
final class RecordDeserializer extends DelegatingDeserializer {
    private final BeanDeserializer usual;
    private final Constructor<?> constructor;

    /** In the constructor's order. Found at the first use, when Jackson has resolved their types. */
    private volatile Member @Nullable [] members;

    private record Member(SerializedString name, SettableBeanProperty property) {}

    private RecordDeserializer(BeanDeserializer usual, Constructor<?> constructor) {
        super(usual);
        this.usual = usual;
        this.constructor = constructor;
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> other) {
        return other instanceof BeanDeserializer bean ? new RecordDeserializer(bean, constructor) : other;
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) {
        if (!parser.isExpectedStartObjectToken()
                || context.isEnabled(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)) {
            return usual.deserialize(parser, context);
        }
        Member[] all = members();
        @Nullable Object[] values = new Object[all.length];
        int read = 0;
        while (read < all.length && parser.nextName(all[read].name())) {
            values[read] = value(all[read], parser, context);
            read++;
        }
        if (read == all.length) {
            parser.nextToken();
        }
        if (read < all.length || !parser.hasToken(JsonToken.END_OBJECT)) {
            readRest(all, read, values, parser, context);
        }
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException | IllegalArgumentException refused) {
            // Jackson meets the same refusal, and words it as it does any other.
            return usual.getValueInstantiator().createFromObjectWith(context, values);
        }
    }

    /** From the parser's current name on, members may be unknown, absent or in any order. */
    private void readRest(
            Member[] all, int read, @Nullable Object[] values, JsonParser parser, DeserializationContext context) {
        var present = new BitSet();
        present.set(0, read);
        for (; parser.hasToken(JsonToken.PROPERTY_NAME); parser.nextToken()) {
            int index = 0;
            while (index < all.length && !all[index].name().getValue().equals(parser.currentName())) {
                index++;
            }
            if (index == all.length) {
                parser.nextToken();
                parser.skipChildren();
            } else {
                values[index] = value(all[index], parser, context);
                present.set(index);
            }
        }
        for (int index = present.nextClearBit(0); index < all.length; index = present.nextClearBit(index + 1)) {
            values[index] = all[index].property().getNullValueProvider().getAbsentValue(context);
        }
    }

    private @Nullable Object value(Member member, JsonParser parser, DeserializationContext context) {
        parser.nextToken();
        try {
            return member.property().deserialize(parser, context);
        } catch (RuntimeException e) {
            throw usual.wrapAndThrow(e, handledType(), member.name().getValue(), context);
        }
    }

    private Member[] members() {
        Member[] found = members;
        if (found == null) {
            found = new Member[constructor.getParameterCount()];
            for (var properties = usual.creatorProperties(); properties.hasNext(); ) {
                SettableBeanProperty property = properties.next();
                found[property.getCreatorIndex()] = new Member(new SerializedString(property.getName()), property);
            }
            members = found;
        }
        return found;
    }

    static final class Modifier extends ValueDeserializerModifier {
        private static final long serialVersionUID = 1;

        @Override
        public ValueDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> usual) {
            Class<?> type = bean.getBeanClass();
            return type.isRecord()
                            && type.getName().startsWith("dev.study.")
                            && usual instanceof BeanDeserializer plain
                            && plain.getValueInstantiator().getWithArgsCreator() instanceof AnnotatedConstructor creator
                            && creator.getAnnotated().trySetAccessible()
                    ? new RecordDeserializer(plain, creator.getAnnotated())
                    : usual;
        }
    }
}
