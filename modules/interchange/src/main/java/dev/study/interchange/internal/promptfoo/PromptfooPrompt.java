package dev.study.interchange.internal.promptfoo;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.internal.io.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One of promptfoo's prompts, as templates in its own syntax. {@code chat} says that it was written as a list of
 * messages.
 */
record PromptfooPrompt(String name, @Nullable String system, String user, boolean chat) {
    private static final Set<String> KINDS = Set.of("txt", "md", "j2", "json", "yaml", "yml");
    private static final Pattern FILE_NAME = Pattern.compile(
            "(?s)(\\w+://|exec:).*|[^\\s{]+\\.(txt|md|j2|jsonl?|ya?ml|csv|py|[cm]?[jt]s|sh|rb)(:\\w+)?");

    static List<PromptfooPrompt> all(PromptfooConfig config) {
        JsonNode declared = config.root.path("prompts");
        List<JsonNode> items = new ArrayList<>();
        if (declared.isObject()) {
            declared.forEachEntry(
                    (id, label) -> items.add(Json.object().put("id", id).set("label", label)));
        } else {
            items.addAll(PromptfooConfig.items(declared));
        }
        if (items.isEmpty()) {
            return List.of(new PromptfooPrompt("prompt-1", null, "{{prompt}}", false));
        }
        List<PromptfooPrompt> prompts = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            JsonNode item = items.get(i);
            String place = "prompt " + (i + 1);
            config.lost.others(item, List.of("id", "raw", "label"), "the prompt's ", place);
            try {
                String raw = Json.text(item.isObject() ? item.path(item.has("raw") ? "raw" : "id") : item);
                List<String> texts = FILE_NAME.matcher(raw).matches() ? texts(config, raw) : List.of(raw);
                String name = item.path("label").stringValueOpt().orElse("prompt-" + (i + 1));
                for (int part = 0; part < texts.size(); part++) {
                    add(prompts, config, texts.size() == 1 ? name : name + "." + (part + 1), texts.get(part));
                }
            } catch (UntranslatableException e) {
                config.lost.add("a whole prompt, for " + e.what(), place);
            }
        }
        return prompts;
    }

    private static List<String> texts(PromptfooConfig config, String reference) {
        List<String> texts = new ArrayList<>();
        for (Path file : config.files(reference.startsWith("exec:") ? "exec://" : reference, KINDS)) {
            switch (PromptfooConfig.extension(file)) {
                case "txt" ->
                    Stream.of(PromptfooConfig.text(file).replace("\r\n", "\n").split("(?m)^\\h*---\\h*$"))
                            .map(String::strip)
                            .filter(text -> !text.isEmpty())
                            .forEach(texts::add);
                case "yaml", "yml" -> texts.add(Json.string(config.document(file)));
                default -> texts.add(PromptfooConfig.text(file));
            }
        }
        return texts;
    }

    private static void add(List<PromptfooPrompt> prompts, PromptfooConfig config, String name, String text) {
        try {
            PromptfooPrompt prompt = isStructured(text)
                    ? chat(name, config.parse(text, "messages"))
                    : new PromptfooPrompt(name, null, text, false);
            prompt.fields();
            prompts.add(prompt);
        } catch (UntranslatableException e) {
            config.lost.add("a whole prompt, for " + e.what(), name);
        }
    }

    /** Whether promptfoo takes the text for messages, and not for one user's words. */
    static boolean isStructured(String text) {
        return text.strip().startsWith("- role:") || Json.parseOrMissing(text).isContainer();
    }

    private static PromptfooPrompt chat(String name, JsonNode messages) {
        List<String> roles = messages.valueStream()
                .map(message -> message.size() == 2
                                && message.path("content").isString()
                                && !PromptfooConfig.namesFile(message.path("content"))
                        ? Json.text(message.path("role"))
                        : "")
                .toList();
        if (!messages.isArray() || !(roles.equals(List.of("user")) || roles.equals(List.of("system", "user")))) {
            throw new UntranslatableException("JSON or messages other than one system text and one user text");
        }
        String system = roles.size() == 2 ? messages.at("/0/content").stringValue() : null;
        return new PromptfooPrompt(
                name, system, messages.path(roles.size() - 1).path("content").stringValue(), true);
    }

    Set<String> fields() {
        Set<String> fields = new LinkedHashSet<>(NunjucksTemplates.fields(requireNonNullElse(system, "")));
        fields.addAll(NunjucksTemplates.fields(user));
        return fields;
    }
}
