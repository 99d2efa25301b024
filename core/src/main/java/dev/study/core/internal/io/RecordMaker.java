package dev.study.core.internal.io;

import java.lang.reflect.Constructor;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.ValueInstantiators;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.introspect.AnnotatedConstructor;
import tools.jackson.databind.module.SimpleModule;

/**
 * Calls a record's constructor by reflection. Jackson adapts a method handle anew for each value, which without the
 * optimising compiler is a fifth of the cost of reading a stored row.
 */
final class RecordMaker extends StdValueInstantiator {
    private final Constructor<?> constructor;

    private RecordMaker(StdValueInstantiator usual, Constructor<?> constructor) {
        super(usual);
        this.constructor = constructor;
    }

    @Override
    public Object createFromObjectWith(DeserializationContext context, Object[] arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException | IllegalArgumentException refused) {
            // Jackson meets the same refusal, and words it as it does any other.
            return super.createFromObjectWith(context, arguments);
        }
    }

    static final class Module extends SimpleModule {
        private static final long serialVersionUID = 1;

        @Override
        public void setupModule(SetupContext context) {
            context.addValueInstantiators(new ValueInstantiators.Base() {
                @Override
                public ValueInstantiator modifyValueInstantiator(
                        DeserializationConfig config, BeanDescription.Supplier bean, ValueInstantiator usual) {
                    return bean.getBeanClass().isRecord()
                                    && usual instanceof StdValueInstantiator standard
                                    && standard.getWithArgsCreator() instanceof AnnotatedConstructor creator
                                    && creator.getAnnotated().trySetAccessible()
                            ? new RecordMaker(standard, creator.getAnnotated())
                            : usual;
                }
            });
        }
    }
}
