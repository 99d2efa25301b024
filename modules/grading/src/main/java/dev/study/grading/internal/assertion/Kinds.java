package dev.study.grading.internal.assertion;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The kinds of assertion that a rubric may use. */
public final class Kinds {
    private final Map<String, GraderKind> kinds = new LinkedHashMap<>();

    private GraderKind.@Nullable Reader readerOfAll;

    private Kinds() {}

    /** Those that this module implements. Grader programs draw their variables from {@code environment}. */
    public static Kinds standard(Map<String, String> environment) {
        var standard = new Kinds();
        standard.add("equals", TextGraders::equal, "ignoreCase", "extract", "extractExpected", "pointer");
        standard.add("contains", TextGraders::contains, "ignoreCase", "extract", "extractExpected", "pointer");
        standard.add("regex", TextGraders::regex, "ignoreCase", "extract", "pointer");
        standard.add(
                "number", AnswerGraders::number, "tolerance", "ignoreCase", "extract", "extractExpected", "pointer");
        standard.add("choice", AnswerGraders::choice, "ignoreCase", "extract", "extractExpected", "pointer");
        standard.add("json", JsonGraders::json, "extract", "extractExpected", "pointer");
        standard.add("schema", JsonGraders::schema, "extract", "pointer");
        standard.add("all", Logic::all, "extract", "pointer");
        standard.add("any", Logic::any, "extract", "pointer");
        standard.add("not", Logic::not, "extract", "pointer");
        standard.add("tool", ToolGrader::new, "arguments", "success", "count");
        standard.add("evidence", TraceGraders::evidence, "value", "assertion", "count");
        standard.add("request", TraceGraders::request, "ignoreCase", "count");
        standard.add("within", Within::new);
        standard.add("file", FileGrader::new, "assertion");
        standard.add(
                "command",
                (node, context) -> new CommandGrader(node, context, environment),
                "timeout",
                "env",
                "passEnv",
                "extract",
                "pointer");
        standard.add("semantic", Semantic::read, "context");
        return standard;
    }

    private void add(String name, GraderKind.Reader reader, String... options) {
        kinds.put(name, new GraderKind(name, List.of(options), reader));
    }

    /** These kinds and one more. */
    public Kinds with(GraderKind kind) {
        var more = new Kinds();
        more.kinds.putAll(kinds);
        more.readerOfAll = readerOfAll;
        more.kinds.put(kind.name(), kind);
        return more;
    }

    /** The same, but {@code reader} takes every assertion that is not semantic, whatever its keys. */
    public Kinds allReadBy(GraderKind.Reader reader) {
        var changed = new Kinds();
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
