package dev.study.grading.internal.assertion;

import dev.study.core.internal.plugin.Extensions;
import dev.study.spi.AssertionKind;
import dev.study.spi.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The kinds of assertion that a rubric may use. */
public final class GraderKindRegistry {
    private final Map<String, GraderKind> kinds = new LinkedHashMap<>();

    private GraderKind.@Nullable Reader readerOfAll;

    private Supplier<Extensions> plugins = Extensions::onClassPath;

    private GraderKindRegistry() {}

    /** All of Study's own that are on the class path. */
    public static GraderKindRegistry builtIn(AssertionEnvironment services) {
        var kinds = new GraderKindRegistry();
        for (BuiltInAssertions own : Extensions.onClassPath().all(BuiltInAssertions.class)) {
            kinds = own.addTo(kinds, services);
        }
        return kinds;
    }

    /** Those that this module implements. Grader programs draw their variables from {@code environment}. */
    public static GraderKindRegistry standard(Map<String, String> environment) {
        var standard = new GraderKindRegistry();
        standard.add("equals", TextGraders::equal, "ignoreCase", "extract", "extractExpected", "pointer");
        standard.add("contains", TextGraders::contains, "ignoreCase", "extract", "extractExpected", "pointer");
        standard.add("regex", TextGraders::regex, "ignoreCase", "extract", "pointer");
        standard.add(
                "number", AnswerGraders::number, "tolerance", "ignoreCase", "extract", "extractExpected", "pointer");
        standard.add("choice", AnswerGraders::choice, "ignoreCase", "extract", "extractExpected", "pointer");
        standard.add("math", AnswerGraders::math, "extract", "extractExpected", "pointer");
        standard.add("json", JsonGraders::json, "extract", "extractExpected", "pointer");
        standard.add("schema", JsonGraders::schema, "extract", "pointer");
        standard.add("all", LogicGraders::all, "extract", "pointer");
        standard.add("any", LogicGraders::any, "extract", "pointer");
        standard.add("not", LogicGraders::not, "extract", "pointer");
        standard.add("tool", ToolCallGrader::new, "arguments", "success", "count", "only");
        standard.add("evidence", TraceGraders::evidence, "value", "assertion", "count");
        standard.add("request", TraceGraders::request, "ignoreCase", "count");
        standard.add("within", UsageLimitGrader::new);
        standard.add("file", FileGrader::new, "assertion");
        standard.add(
                "command",
                (node, context) -> new CommandGrader(node, context, environment),
                "timeout",
                "env",
                "passEnv",
                "extract",
                "pointer");
        standard.add("semantic", SemanticGrader::read, "context", "ifYes", "ifNo");
        return MeasureGraders.addTo(standard);
    }

    private void add(String name, GraderKind.Reader reader, String... options) {
        List<String> all = new ArrayList<>(List.of(options));
        if (all.contains("pointer")) {
            all.add("strict");
        }
        kinds.put(name, new GraderKind(name, List.copyOf(all), reader));
    }

    private GraderKindRegistry copy() {
        var copy = new GraderKindRegistry();
        copy.kinds.putAll(kinds);
        copy.readerOfAll = readerOfAll;
        copy.plugins = plugins;
        return copy;
    }

    /** These kinds and one more. */
    public GraderKindRegistry with(GraderKind kind) {
        GraderKindRegistry more = copy();
        more.kinds.put(kind.name(), kind);
        return more;
    }

    GraderKindRegistry withAll(GraderKindRegistry others) {
        GraderKindRegistry more = copy();
        more.kinds.putAll(others.kinds);
        return more;
    }

    /** These kinds and those of a rubric's plug-ins. A rubric that uses none of theirs does not need their jars. */
    public GraderKindRegistry withPluginsOf(Node rubric) {
        GraderKindRegistry more = copy();
        more.plugins = new Supplier<>() {
            private @Nullable Extensions loaded;

            @Override
            public Extensions get() {
                loaded = loaded == null ? Extensions.of(rubric) : loaded;
                return loaded;
            }
        };
        return more;
    }

    /** Loads the plug-ins. */
    List<GraderKind> ofPlugins() {
        Extensions extensions = plugins.get();
        return extensions.all(AssertionKind.class).stream()
                .map(plugin -> PluginGrader.kind(plugin, extensions))
                .toList();
    }

    /** The same, but {@code reader} takes every assertion that is not semantic, whatever its keys. */
    public GraderKindRegistry allReadBy(GraderKind.Reader reader) {
        GraderKindRegistry changed = copy();
        changed.readerOfAll = reader;
        return changed;
    }

    Optional<GraderKind.Reader> readerOfAll() {
        return Optional.ofNullable(readerOfAll);
    }

    Map<String, GraderKind> byName() {
        return kinds;
    }
}
