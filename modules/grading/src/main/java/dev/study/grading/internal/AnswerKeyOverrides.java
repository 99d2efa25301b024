package dev.study.grading.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.Scenario;
import dev.study.core.internal.dataset.DatasetFileReader;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.nio.file.Files;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * The corrections that a rubric's {@code key: FILE} makes: fields that replace those of the sealed rows, by scenario
 * id.
 */
final class AnswerKeyOverrides {
    /** The name under which it is stored, as a mapping from ids to fields. */
    static final String FILE = "key.json";

    private final Node named;
    private final JsonNode fields;

    AnswerKeyOverrides(RubricFiles files) {
        byte[] stored = files.files().get(FILE);
        named = files.keys().get("key");
        fields = stored == null ? Json.object() : Json.parse(stored);
    }

    /** Reads the file that a rubric names, noting its mistakes, and gives it as it is stored. */
    static byte[] read(Node key) {
        Map<String, JsonNode> byId = new TreeMap<>();
        key.path().ifPresent(file -> {
            if (!Files.isRegularFile(file)) {
                key.problem(
                        "there is no key file " + Text.quote(key.text("")),
                        "name a file, relative to " + key.origin().name());
                return;
            }
            key.origin().referencedFiles().add(file, key);
            key.origin().referencedFiles().withhold(file);
            DocumentOrigin origin = key.origin().beside(key.text(""));
            if (!file.toString().matches("(?is).*\\.(json|ya?ml)")) {
                boolean whole =
                        DatasetFileReader.read(file, origin, Set.of("id"), (line, row) -> add(byId, row, origin, line));
                noteIfEmpty(whole && byId.isEmpty(), key);
                return;
            }
            Node document = DocumentReader.read(file, origin);
            if (document.json().isArray()) {
                document.items().forEach(row -> add(byId, mapping(row), origin, row.line()));
            } else {
                document.members().forEach((id, row) -> byId.put(id, mapping(row)));
            }
        });
        return Json.pretty(byId).getBytes(UTF_8);
    }

    private static void noteIfEmpty(boolean empty, Node key) {
        if (empty && key.origin().problems().isEmpty()) {
            key.problem(
                    "the key file has no row",
                    "give it a header such as id,answer, and a row for each scenario to mend");
        }
    }

    private static ObjectNode mapping(Node row) {
        ObjectNode copy = Json.object();
        row.members().forEach((name, value) -> copy.set(name, value.json()));
        return copy;
    }

    /** Without a column named {@code id}, the first one holds the ids. An empty cell leaves its field as it is. */
    private static void add(Map<String, JsonNode> byId, ObjectNode row, DocumentOrigin origin, int line) {
        String column = Stream.concat(RowFields.alike(row.propertyNames(), "id").stream(), row.propertyNames().stream())
                .findFirst()
                .orElse("id");
        String id = row.path(column).asString("").strip();
        row.remove(column);
        row.removeIf(value ->
                value.isNull() || (value.isString() && value.stringValue().isBlank()));
        if (id.isEmpty()) {
            origin.problems().add(origin.name(), line, "the row has no id", "name the scenario that it mends");
        } else if (byId.put(id, row) != null) {
            origin.problems().add(origin.name(), line, "duplicate id " + Text.quote(id), "keep one row for it");
        }
    }

    Collection<String> ids() {
        return fields.propertyNames();
    }

    boolean overrides(String id) {
        return fields.has(id);
    }

    Scenario applyTo(Scenario scenario) {
        if (!overrides(scenario.id())) {
            return scenario;
        }
        ObjectNode row = (ObjectNode) scenario.row().deepCopy();
        fields.path(scenario.id()).forEachEntry((name, value) -> {
            List<String> alike = RowFields.alike(row.propertyNames(), name);
            String field = alike.size() == 1 ? alike.get(0) : name;
            row.set(field, fitted(value, scenario.row(), field));
        });
        return new Scenario(scenario.id(), scenario.cluster(), scenario.goals(), row);
    }

    /** A table's cell stands for the value that it spells, so a key of another format takes on the dataset's. */
    private JsonNode fitted(JsonNode value, JsonNode row, String field) {
        if (row.valueStream().allMatch(JsonNode::isString)) {
            return value.isNumber() || value.isBoolean() ? StringNode.valueOf(Json.text(value)) : value;
        }
        JsonNode old = row.path(field);
        if (!value.isString() || old.isString() || named.text("").matches("(?is).*\\.(\\w*json\\w*|ya?ml)(\\.gz)?")) {
            return value;
        }
        JsonNode spelled = Json.parseOrMissing(
                old.isBoolean() ? value.stringValue().toLowerCase(Locale.ROOT) : value.stringValue());
        return spelled.isMissingNode() ? value : spelled;
    }

    /** Notes a field that is neither in the row nor read by a template: a slip in its name would mend nothing. */
    void check(Scenario scenario, Supplier<List<FieldTemplate>> templates) {
        for (String name : fields.path(scenario.id()).propertyNames()) {
            JsonNode alone = Json.object().set(name, fields.path(scenario.id()).path(name));
            if (RowFields.find(scenario.row(), name).isMissingNode()
                    && templates.get().stream()
                            .flatMap(template -> template.fields().stream())
                            .allMatch(field -> RowFields.find(alone, field).isMissingNode())) {
                named.rowProblem(
                        "key " + name,
                        "the key sets " + Text.quote(name) + ", which scenario " + Text.quote(scenario.id())
                                + " does not have and no criterion reads",
                        Node.suggest(name, scenario.row().propertyNames()));
            }
        }
    }

    void checkIds(Set<String> seen) {
        for (String id : ids()) {
            if (!seen.contains(id)) {
                named.rowProblem(
                        "key ids", "the key names no scenario " + Text.quote(id), "use the ids that study show prints");
            }
        }
    }
}
