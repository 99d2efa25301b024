package dev.study.interchange.internal.promptfoo;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Walks a configuration's tests, and those of the files that it names, holding one at a time. */
final class PromptfooTestReader {
    private static final int MOST = 100_000;

    private final PromptfooConfig config;
    private final JsonNode defaults;
    private final Consumer<PromptfooTestCase> reader;
    private int written;
    private int made;

    private PromptfooTestReader(PromptfooConfig config, JsonNode defaults, Consumer<PromptfooTestCase> reader) {
        this.config = config;
        this.defaults = defaults;
        this.reader = reader;
    }

    static void forEach(PromptfooConfig config, Consumer<PromptfooTestCase> reader) {
        JsonNode defaults = config.root.path("defaultTest");
        if (defaults.isString()) {
            defaults = config.document(config.files(defaults.stringValue(), PromptfooConfig.DOCUMENTS)
                    .get(0));
        }
        config.noteKeys(defaults.path("options"));
        var tests = new PromptfooTestReader(config, defaults, reader);
        List<JsonNode> items = PromptfooConfig.items(config.root.path("tests"));
        items.forEach(tests::load);
        if (items.isEmpty() && !config.root.has("scenarios")) {
            tests.take(Json.object());
        }
    }

    private void load(JsonNode item) {
        if (!item.isString()) {
            take(item);
            return;
        }
        try {
            for (Path file : config.files(item.stringValue(), Set.of("yaml", "yml", "json", "jsonl", "csv"))) {
                switch (PromptfooConfig.extension(file)) {
                    case "csv" -> PromptfooCsvReader.read(file, this::take);
                    case "jsonl" ->
                        PromptfooConfig.text(file)
                                .lines()
                                .filter(line -> !line.isBlank())
                                .forEach(line -> take(Json.parseOrMissing(line)));
                    default ->
                        PromptfooConfig.items(config.document(file)).forEach(test -> take(withVarsBeside(file, test)));
                }
            }
        } catch (UntranslatableException e) {
            config.lost.add("the tests in " + e.what(), "tests");
        }
    }

    /** A file of variables is found from the file of tests that names it. Other files are found from the configuration. */
    private JsonNode withVarsBeside(Path file, JsonNode test) {
        if (!(test instanceof ObjectNode own) || !own.has("vars")) {
            return test;
        }
        List<JsonNode> parts = PromptfooConfig.items(own.path("vars")).stream()
                .map(part -> part.isString()
                                && !part.stringValue().contains("://")
                                && !part.stringValue().startsWith("/")
                        ? StringNode.valueOf(config.folderOf(file) + part.stringValue())
                        : part)
                .toList();
        return own.set("vars", Json.array().addAll(parts));
    }

    private void take(JsonNode test) {
        String id = String.valueOf(++written);
        try {
            PromptfooTestCase.expand(config, id, defaults, test, this::count, reader);
        } catch (UntranslatableException e) {
            config.lost.add("a whole test, for " + e.what(), "test " + id);
        }
    }

    private void count(double more) {
        if (made + more > MOST || written > MOST) {
            throw StudyException.config("the configuration has more than the limit of 100,000 tests");
        }
        made += (int) more;
    }
}
