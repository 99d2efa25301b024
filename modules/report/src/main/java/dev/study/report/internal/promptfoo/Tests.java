package dev.study.report.internal.promptfoo;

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
final class Tests {
    private static final int MOST = 100_000;

    private final Config config;
    private final JsonNode defaults;
    private final Consumer<TestCase> reader;
    private int written;
    private int made;

    private Tests(Config config, JsonNode defaults, Consumer<TestCase> reader) {
        this.config = config;
        this.defaults = defaults;
        this.reader = reader;
    }

    static void forEach(Config config, Consumer<TestCase> reader) {
        JsonNode defaults = config.root.path("defaultTest");
        if (defaults.isString()) {
            defaults = config.document(
                    config.files(defaults.stringValue(), Config.DOCUMENTS).get(0));
        }
        config.noteKeys(defaults.path("options"));
        var tests = new Tests(config, defaults, reader);
        List<JsonNode> items = Config.items(config.root.path("tests"));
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
                switch (Config.extension(file)) {
                    case "csv" -> CsvTests.read(file, this::take);
                    case "jsonl" ->
                        Config.text(file)
                                .lines()
                                .filter(line -> !line.isBlank())
                                .forEach(line -> take(Json.parseOrMissing(line)));
                    default -> Config.items(config.document(file)).forEach(test -> take(withVarsBeside(file, test)));
                }
            }
        } catch (Untranslatable e) {
            config.lost.add("the tests in " + e.what(), "tests");
        }
    }

    /** A file of variables is found from the file of tests that names it. Other files are found from the configuration. */
    private JsonNode withVarsBeside(Path file, JsonNode test) {
        if (!(test instanceof ObjectNode own) || !own.has("vars")) {
            return test;
        }
        List<JsonNode> parts = Config.items(own.path("vars")).stream()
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
            TestCase.expand(config, id, defaults, test, this::count, reader);
        } catch (Untranslatable e) {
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
