package dev.study.drivers.internal.agent;

import dev.study.core.Goal;
import dev.study.core.Scenario;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.document.PromptFiles;
import dev.study.core.internal.driver.ConversationHistory;
import dev.study.core.internal.driver.SimulatedUser;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.models.chat.Message;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a model arm tells its model: its {@code system}, {@code examples}, and {@code prompt} or {@code messages}. */
final class ArmPrompt {
    private final Node arm;
    private final @Nullable FieldTemplate system;

    /** The {@code prompt}, or the list of {@code messages}. */
    private final @Nullable FieldTemplate turns;

    private final FewShotExamples examples;

    ArmPrompt(Node arm, StudyDeclaration declaration) {
        this.arm = arm;
        if (arm.has("prompt") && arm.has("messages")) {
            arm.get("messages")
                    .problem("both \"prompt\" and \"messages\" are given", "make the prompt the last message");
        }
        system = PromptFiles.text(arm.get("system")).map(FieldTemplate::new).orElse(null);
        turns = PromptFiles.list(arm.get("messages"))
                .filter(ArmPrompt::listsMessages)
                .or(() -> PromptFiles.text(arm.get("prompt")))
                .map(FieldTemplate::new)
                .orElse(null);
        examples = new FewShotExamples(arm.get("examples"), declaration, Optional.ofNullable(turns));
        if (turns != null && declaration.root().has(SimulatedUser.KEY)) {
            Node whole = turns.source();
            Node last = whole.json().isArray() ? whole.items().get(whole.json().size() - 1) : whole;
            SimulatedUser.requireHeard(last, List.of(new FieldTemplate(last)));
        }
    }

    private static boolean listsMessages(Node list) {
        list.items().forEach(message -> message.only("role", "content"));
        boolean fits = ConversationHistory.isConversation(list.json());
        if (!fits) {
            list.problem("the messages are no conversation", PromptTurns.FORM);
        }
        return fits;
    }

    List<FieldTemplate> templates() {
        return Stream.of(system, turns).filter(Objects::nonNull).toList();
    }

    /** Notes a prompt of the arm's own as a mistake. For an arm whose templates name no field. */
    void refuseAsFixed() {
        if (turns != null) {
            turns.source()
                    .problem(
                            "the prompt uses neither {{input}} nor a field, so every goal would send the same text: "
                                    + Text.quote(Json.text(turns.source().json())),
                            "write the prompt's own text here, or {file: PATH}, with {{input}} where the question goes;"
                                    + " fixed instructions belong in system");
        }
    }

    /** A file's text stands in it, so the fingerprint follows the text and not where it is kept. */
    void addTo(ObjectNode definition) {
        definition.set("system", system == null ? null : system.source().json());
        definition.set("prompt", turns == null ? null : turns.source().json());
        if (!examples.turns().isEmpty()) {
            definition.set("examples", examples.definition());
        }
    }

    void check(Scenario scenario) {
        for (Goal goal : scenario.goals()) {
            try {
                PromptTurns asked =
                        fill(turns, ModelArmConfig.values(goal, field -> RowFields.find(scenario.row(), field)));
                examples.refuseIfAmong(asked, scenario.id());
            } catch (PromptTurns.MalformedException e) {
                (turns == null ? arm : turns.source())
                        .rowProblem(
                                "{{conversation}}",
                                "the conversation of scenario " + Text.quote(scenario.id()) + " " + e.getMessage(),
                                PromptTurns.FORM);
            }
        }
    }

    static PromptTurns fill(@Nullable FieldTemplate turns, Function<String, JsonNode> values) {
        return PromptTurns.of(turns == null ? values.apply(ModelArmConfig.INPUT) : turns.render(values));
    }

    /** What a trial's first goal says, after the examples. */
    PromptTurns opening(Function<String, JsonNode> values) {
        PromptTurns own = fill(turns, values);
        List<Message> earlier =
                Stream.concat(examples.turns().stream(), own.earlier().stream()).toList();
        return new PromptTurns(own.system(), earlier, own.question());
    }

    /** What a later goal says. The arm's earlier {@code messages} have been said already. */
    PromptTurns following(Function<String, JsonNode> values) {
        PromptTurns own = fill(turns, values);
        return arm.has("messages") ? new PromptTurns(List.of(), List.of(), own.question()) : own;
    }

    /** The arm's system prompt, followed by those of the conversation. */
    @Nullable
    String system(Function<String, JsonNode> values, List<String> ofConversation) {
        List<String> all = Stream.concat(
                        Stream.ofNullable(system).map(own -> Json.text(own.render(values))), ofConversation.stream())
                .toList();
        return all.isEmpty() ? null : String.join("\n\n", all);
    }
}
