package dev.study.interchange.internal.promptfoo;

import dev.study.core.internal.io.Json;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** An inline {@code javascript} assertion, as a {@code command} assertion that Node runs when the study is graded. */
final class JavaScriptAssertion {
    private static final Pattern OTHER_CONTEXT = Pattern.compile("\\bcontext\\b(?!\\.vars\\b)");
    private static final int LONGEST = 100_000;

    /** It must answer true, a number that reaches the threshold (else any above 0), or an object that says it passes. */
    private static final String SCRIPT = """
            const check = async (output, context) => {
            %s
            };
            console.log = console.error;
            const {output} = JSON.parse(require("fs").readFileSync(0, "utf8"));
            check(output, {vars: %s}).then(got => {
              const pass = typeof got === "number" ? got %s : typeof got === "boolean" ? got : got.pass;
              if (typeof pass !== "boolean") throw new Error("it returned no verdict");
              const verdict = pass ? "achieved" : "unsuccessful";
              process.stdout.write(JSON.stringify({verdict, reason: "it returned " + JSON.stringify(got)}));
            });""";

    private JavaScriptAssertion() {}

    /** One line is an expression, whose last statement gives the answer. Several are the body of a function. */
    static JsonNode of(String code, JsonNode threshold, JsonNode vars) {
        if (OTHER_CONTEXT.matcher(code).find()) {
            throw new UntranslatableException("its use of more of the context than context.vars");
        }
        String stripped = code.strip();
        boolean body = stripped.contains("\n") || stripped.matches("(.*;\\s*)?return\\b.*");
        String script = SCRIPT.formatted(
                body ? stripped : "return eval(" + Json.string(stripped) + ");",
                code.contains("context") ? Json.string(vars) : "{}",
                threshold.isNumber() ? ">= " + threshold : "> 0");
        if (script.contains("{{") || script.length() > LONGEST) {
            throw new UntranslatableException("variables that are too long or hold a template");
        }
        return Json.object().set("command", Json.of(List.of("node", "-e", script)));
    }
}
