package dev.study.interchange.internal.promptfoo;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A promptfoo configuration, translated into the text of a study file.
 *
 * @param lost what was not carried over
 * @param changed what was, and does not mean quite the same
 */
public record PromptfooTranslation(String study, int arms, int scenarios, List<String> lost, List<String> changed) {
    public static final String DATASET = "tests.jsonl";

    private static final List<String> UNDERSTOOD = List.of(
            "$schema",
            "description",
            "prompts",
            "providers",
            "targets",
            "tests",
            "defaultTest",
            "evaluateOptions",
            "env",
            "assertionTemplates");

    /** Gives {@code rows} the lines of the study's dataset, one at a time. */
    public static PromptfooTranslation of(Path file, Consumer<String> rows) {
        var config = new PromptfooConfig(file);
        if (!config.root.has("providers") && !config.root.has("targets") && !config.root.has("prompts")) {
            throw StudyException.config(file + " is not a promptfoo configuration: it has no prompts and no providers");
        }
        try {
            return translate(config, rows);
        } catch (UntranslatableException e) {
            throw StudyException.config("cannot import " + file + ", because of " + e.what());
        }
    }

    private static PromptfooTranslation translate(PromptfooConfig config, Consumer<String> rows) {
        config.noteKeys(config.root.path("env"));
        config.lost.others(config.root, UNDERSTOOD, "", "top level");
        config.lost.others(config.root.path("env"), List.of(), "env.", "top level");
        List<PromptfooPrompt> prompts = PromptfooPrompt.all(config);
        ObjectNode connections = Json.object();
        ObjectNode arms = arms(config, PromptfooProvider.all(config, connections), prompts);
        if (arms.isEmpty()) {
            arms.putObject("yours").put("recorded", "{{output}}");
            config.changed.add(
                    "no provider and prompt could be carried over, so replace this arm, which gives no output",
                    "yours");
        }
        ObjectNode study = Json.object();
        config.root
                .path("description")
                .stringValueOpt()
                .filter(text -> !text.isBlank())
                .ifPresent(text -> study.put("question", text));
        study.put("dataset", DATASET);
        study.put("input", prompts.size() == 1 ? asked(prompts.get(0)) : "{{vars}}");
        if (!connections.isEmpty()) {
            study.set("providers", connections);
        }
        study.set("arms", arms);
        schedule(config, study);
        var text = new StudyYamlBuilder(config);
        Set<String> unset = new LinkedHashSet<>();
        prompts.forEach(prompt -> unset.addAll(prompt.fields()));
        PromptfooTestReader.forEach(config, test -> {
            unset.removeIf(field -> test.vars().has(field.split("\\.", 2)[0]));
            String row = Json.string(row(config, test, prompts, arms));
            text.add(test.id(), PromptfooAssertionTranslator.criterion(config, test));
            rows.accept(config.masked(row, test.place()));
        });
        if (text.tests() == 0) {
            throw new UntranslatableException(
                    "what leaves no test:\n  " + config.masked(String.join("\n  ", config.lost.lines()), ""));
        }
        unset.forEach(field -> config.changed.add("a variable that no test sets is empty", field));
        String yaml = text.yaml(study);
        List<String> lost = config.lost.lines().stream()
                .map(line -> config.masked(line, "this list"))
                .toList();
        List<String> changed = config.changed.lines();
        return new PromptfooTranslation(
                StudyYamlBuilder.comment("Not carried over from promptfoo:", lost)
                        + StudyYamlBuilder.comment("Different from promptfoo:", changed)
                        + yaml,
                arms.size(),
                text.tests(),
                lost,
                changed);
    }

    private static ObjectNode arms(
            PromptfooConfig config, List<PromptfooProvider> providers, List<PromptfooPrompt> prompts) {
        ObjectNode arms = Json.object();
        for (PromptfooProvider provider : providers) {
            for (PromptfooPrompt prompt : prompts) {
                String wanted = prompts.size() == 1 ? provider.name() : provider.name() + " " + prompt.name();
                String name = wanted;
                for (int copy = 2; arms.has(name); copy++) {
                    name = wanted + " " + copy;
                }
                if (!provider.echoes()) {
                    ObjectNode arm = arms.putObject(name).setAll(provider.arm());
                    if (prompt.system() != null) {
                        arm.put("system", NunjucksTemplates.overRow(prompt.system()));
                    }
                    if (prompts.size() > 1) {
                        arm.put("prompt", asked(prompt));
                    }
                } else if (prompt.chat()) {
                    config.lost.add("the echo of a list of messages", name);
                } else {
                    arms.putObject(name).put("recorded", asked(prompt));
                }
            }
        }
        return arms;
    }

    /** A study's prompt must name a field, so a fixed one gets one that adds nothing. */
    private static String asked(PromptfooPrompt prompt) {
        return NunjucksTemplates.overRow(prompt.user()) + (prompt.fields().isEmpty() ? "{{empty}}" : "");
    }

    private static void schedule(PromptfooConfig config, ObjectNode study) {
        Map<String, String> keys = Map.of("repeat", "repetitions", "maxConcurrency", "concurrency");
        config.root.path("evaluateOptions").forEachEntry((name, value) -> {
            if (keys.containsKey(name) && value.isInt() && value.intValue() >= 1 && value.intValue() <= 4_096) {
                study.set(keys.get(name), value);
            } else {
                config.lost.add("evaluateOptions." + name, "top level");
            }
        });
    }

    private static JsonNode row(
            PromptfooConfig config, PromptfooTestCase test, List<PromptfooPrompt> prompts, JsonNode arms) {
        ObjectNode row = Json.object().put("id", test.id());
        if (!test.description().isEmpty()) {
            row.put("description", test.description());
        }
        ObjectNode vars = row.putObject("vars");
        boolean asksModel = arms.valueStream().anyMatch(arm -> arm.has("model"));
        for (PromptfooPrompt prompt : prompts) {
            prompt.fields().forEach(field -> vars.put(field, NunjucksTemplates.value(field, test.vars())));
            if (asksModel
                    && !prompt.chat()
                    && PromptfooPrompt.isStructured(NunjucksTemplates.render(prompt.user(), test.vars()))) {
                throw new UntranslatableException("variables that turn a prompt into JSON or messages");
            }
        }
        // With several prompts the variables are the input that labellers see, so those for answer keys stand apart.
        test.vars().forEachEntry((name, value) -> {
            if (!vars.has(name) && PromptfooConfig.isKeyName(name)) {
                config.lost.add("vars." + name + ", which may be a key", test.place());
            } else if (!vars.has(name)) {
                (prompts.isEmpty() ? vars : row.withObjectProperty("unused")).set(name, value);
            }
        });
        if (prompts.stream().anyMatch(prompt -> prompt.fields().isEmpty())) {
            row.put("empty", "");
        }
        if (arms.valueStream().anyMatch(arm -> arm.path("recorded").asString("").equals("{{output}}"))) {
            row.putNull("output");
        }
        return row;
    }
}
