package dev.study.drivers.internal.agent;

import dev.study.core.Goal;
import dev.study.core.internal.dataset.DatasetFileReader;
import dev.study.core.internal.dataset.DatasetRows;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plugin.Extensions;
import dev.study.models.chat.Message;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An arm's {@code examples}: rows that are asked as a scenario is, each followed by its answer. */
final class FewShotExamples {
    private static final int MOST = 10_000;
    private static final Pattern SPACE = Pattern.compile("\\s+");

    private final Node declared;
    private final @Nullable FieldTemplate prompt;
    private final List<Message> turns = new ArrayList<>();

    /** Each example's number, by the digest of what it asks. */
    private final Map<String, Integer> asked = new HashMap<>();

    /** {@code prompt} is the arm's, or its list of messages. */
    FewShotExamples(Node declared, StudyDeclaration declaration, Optional<FieldTemplate> prompt) {
        this.declared = declared;
        this.prompt = prompt.orElse(null);
        if (!declared.members().isEmpty()) {
            read(declaration);
        }
    }

    private void read(StudyDeclaration declaration) {
        Node study = declaration.root();
        var usual = new FieldTemplate(study.get("input"));
        FieldTemplate input = study.has("input") && !declared.has("input")
                ? usual
                : new FieldTemplate(declared.required("input", "\"{{question}}\""));
        var output = new FieldTemplate(declared.required("output", "\"{{answer}}\""));
        Set<String> fields = new HashSet<>();
        Stream.concat(Stream.of(input, output), Stream.ofNullable(prompt))
                .forEach(template -> fields.addAll(template.fields()));
        boolean lettered = !declared.has("choices") && (fields.contains("options") || fields.contains("letter"));
        Node source = lettered ? declared.with("choices", study.get("dataset").get("choices")) : declared;
        List<ObjectNode> rows = DatasetRows.parse(
                        source, List.of("input", "output", "count"), Extensions.of(study), declaration.environment())
                .map(found -> first(found, fields))
                .orElse(List.of());
        for (int i = 0;
                i < rows.size() && input.source().present() && output.source().present();
                i++) {
            ObjectNode row = rows.get(i);
            String name = "example " + (i + 1);
            if (!input.checkRow(name, row, Set.of())
                    || !output.checkRow(name, row, Set.of())
                    || (prompt != null && !prompt.checkRow(name, row, Set.of(ModelArmConfig.INPUT)))) {
                continue;
            }
            try {
                PromptTurns own = ask(input, row);
                // The earlier of the arm's messages are said once, after the examples.
                turns.addAll(
                        prompt != null && prompt.source().json().isArray()
                                ? List.of(new Message.User(own.question()))
                                : own.all());
                turns.add(new Message.Assistant(output.text(row), List.of()));
                asked.putIfAbsent(digest(own), i + 1);
                // An input of its own must not hide that the row is a scenario.
                if (study.has("input")
                        && usual.fields().stream()
                                .allMatch(field -> !RowFields.find(row, field).isMissingNode())) {
                    asked.putIfAbsent(digest(ask(usual, row)), i + 1);
                }
            } catch (PromptTurns.MalformedException e) {
                declared.rowProblem(
                        "{{conversation}}", "the conversation of " + name + " " + e.getMessage(), PromptTurns.FORM);
            }
        }
    }

    private List<ObjectNode> first(DatasetRows source, Set<String> fields) {
        long count = declared.get("count").count(0, MOST, -1);
        List<ObjectNode> rows = new ArrayList<>();
        boolean whole = source.read(declared.origin().problems(), fields, new DatasetFileReader.Visitor() {
            @Override
            public void row(int line, ObjectNode row) {
                rows.add(row);
            }

            @Override
            public boolean done() {
                return rows.size() == count || rows.size() > MOST;
            }
        });
        if (rows.size() > MOST) {
            declared.problem("there are more examples than the limit of 10,000", "take the first with count: 5");
            return List.of();
        }
        if (whole && count != 0 && rows.size() < Math.max(1, count)) {
            declared.problem("the file has only " + Text.count(rows.size(), "example"), "add rows, or lower count");
        }
        return rows;
    }

    private PromptTurns ask(FieldTemplate input, ObjectNode row) {
        return ArmPrompt.fill(
                prompt,
                ModelArmConfig.values(new Goal("example", input.render(row)), field -> RowFields.find(row, field)));
    }

    private static String digest(PromptTurns asked) {
        return Json.digest(asked.all().stream()
                .map(turn -> SPACE.matcher(text(turn).strip()).replaceAll(" "))
                .toList());
    }

    private static String text(Message turn) {
        return turn instanceof Message.User user ? user.text() : ((Message.Assistant) turn).text();
    }

    List<Message> turns() {
        return turns;
    }

    JsonNode definition() {
        return Json.object()
                .put("turns", turns.size())
                .put(
                        "sha256",
                        Json.digest(turns.stream().map(FewShotExamples::text).toList()));
    }

    /** Notes a scenario whose answer the model would be shown. */
    void refuseIfAmong(PromptTurns scenarioAsks, String scenario) {
        Integer example = asked.isEmpty() ? null : asked.get(digest(scenarioAsks));
        if (example != null) {
            declared.rowProblem(
                    "{{scenario}}",
                    "example " + example + " is also scenario " + Text.quote(scenario)
                            + ", so the model would be shown its answer",
                    "take the examples from rows that the dataset does not have");
        }
    }
}
