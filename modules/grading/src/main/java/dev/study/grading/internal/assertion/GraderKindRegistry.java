package dev.study.grading.internal.assertion;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The kinds of assertion that a rubric may use. */
public final class GraderKindRegistry {
    private final Map<String, GraderKind> kinds = new LinkedHashMap<>();

    private GraderKind.@Nullable Reader readerOfAll;

    private GraderKindRegistry() {}

    /** Those that this module implements. Grader programs draw their variables from {@code environment}. */
    public static GraderKindRegistry standard(Map<String, String> environment) {
        var standard = new GraderKindRegistry();
        standard.add("equals", TextGraders::equal, "ignoreCase", "extract", "extractExpected", "pointer");
        standard.add("contains", TextGraders::contains, "ignoreCase", "extract", "extractExpected", "pointer");
        standard.add("regex", TextGraders::regex, "ignoreCase", "extract", "pointer");
        standard.add(
                "number",
                NumberAndChoiceGraders::number,
                "tolerance",
                "ignoreCase",
                "extract",
                "extractExpected",
                "pointer");
        standard.add("choice", NumberAndChoiceGraders::choice, "ignoreCase", "extract", "extractExpected", "pointer");
        standard.add("json", JsonGraders::json, "extract", "extractExpected", "pointer");
        standard.add("schema", JsonGraders::schema, "extract", "pointer");
        standard.add("all", LogicGraders::all, "extract", "pointer");
        standard.add("any", LogicGraders::any, "extract", "pointer");
        standard.add("not", LogicGraders::not, "extract", "pointer");
        standard.add("tool", ToolCallGrader::new, "arguments", "success", "count");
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
        standard.add("semantic", SemanticGrader::read, "context");
        return standard;
    }

    private void add(String name, GraderKind.Reader reader, String... options) {
        kinds.put(name, new GraderKind(name, List.of(options), reader));
    }

    /** These kinds and one more. */
    public GraderKindRegistry with(GraderKind kind) {
        var more = new GraderKindRegistry();
        more.kinds.putAll(kinds);
        more.readerOfAll = readerOfAll;
        more.kinds.put(kind.name(), kind);
        return more;
    }

    /** The same, but {@code reader} takes every assertion that is not semantic, whatever its keys. */
    public GraderKindRegistry allReadBy(GraderKind.Reader reader) {
        var changed = new GraderKindRegistry();
        changed.kinds.putAll(kinds);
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
