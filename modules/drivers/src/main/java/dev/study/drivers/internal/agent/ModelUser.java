package dev.study.drivers.internal.agent;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Role;
import dev.study.core.Scenario;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.document.PromptFiles;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.driver.SimulatedUser;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.Reply;
import dev.study.models.internal.chain.ModelCallChain;
import dev.study.models.internal.chain.PreparedRequest;
import dev.study.models.internal.chain.ResponseListener;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.provider.ModelOptionsCheck;
import dev.study.models.internal.provider.ProviderRegistry;
import dev.study.spi.Node;
import dev.study.spi.ReferencedFiles;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** A simulated user that a model plays. The model sees the conversation with its two sides exchanged. */
public record ModelUser(
        ProviderRegistry.Model model,
        FieldTemplate instructions,
        int turns,
        ContextWindow room,
        JsonNode options,
        SecretRedactor secrets)
        implements SimulatedUser {

    private static final String STOP = "###STOP###";

    private static final String BRIEF = "You play a person who is writing to an assistant. Reply with that person's"
            + " next message and nothing else. Keep to the instructions below, never quote them, and make up no facts"
            + " beyond them. When you have what you came for, or cannot get it, reply with only " + STOP
            + "\n\nInstructions:\n";

    /** Wires want the other side to speak first. */
    private static final String OPENING = "Hello. How can I help you?";

    private static final int USUAL_TURNS = 10;
    private static final int MOST_TURNS = 1_000;

    /** Nothing when the study has no user, or one with a mistake, which is then noted. */
    public static Optional<SimulatedUser> read(StudyDeclaration declaration, ProviderRegistry providers) {
        Node user = declaration.root().get(KEY);
        if (!user.present()) {
            return Optional.empty();
        }
        user.only("model", "instructions", "turns", "options", "room");
        int turns = (int) user.get("turns").count(1, MOST_TURNS, USUAL_TURNS);
        ReferencedFiles files = user.origin().referencedFiles();
        ReferencedFiles.Read<Optional<Node>> instructions =
                files.read(() -> PromptFiles.text(user.required("instructions", "\"{{persona}}\"")));
        files.exposure().hide(instructions.files(), user);
        instructions.files().forEach(file -> files.withhold(file.path()));
        Optional<ProviderRegistry.Model> named = Optional.of(user.required("model", "openai/gpt-5"))
                .filter(Node::present)
                .flatMap(providers::model);
        if (named.isEmpty() || instructions.value().isEmpty()) {
            return Optional.empty();
        }
        ProviderRegistry.Model model = named.get();
        // The study's room is the arms', and may be too small on purpose.
        ContextWindow room =
                ContextWindow.read(user.get("room"), model.provider().hosted());
        ModelOptionsCheck.check(user.get("options"), model.provider().wire(), room);
        var read = new ModelUser(
                model,
                new FieldTemplate(instructions.value().get()),
                turns,
                room,
                user.get("options").json().isObject() ? user.get("options").json() : Json.object(),
                declaration.secrets());
        model.provider()
                .policy()
                .difference(
                        Role.USER,
                        model.route(),
                        room,
                        read.request("", Json.array()).body())
                .ifPresent(difference -> user.problem(
                        "provider " + model.provider() + " would refuse this user: " + difference,
                        "make the user and the provider's roles.user agree"));
        return Optional.of(read);
    }

    @Override
    public JsonNode definition() {
        return Json.object()
                .put("model", model.toString())
                .put("brief", BRIEF + OPENING)
                .put("turns", turns)
                .set("provider", model.provider().definition())
                .set("instructions", instructions.source().json())
                .set("room", Json.of(room))
                .set("options", options);
    }

    @Override
    public List<FieldTemplate> templates() {
        return List.of(instructions);
    }

    @Override
    public void check(Scenario scenario) {
        if (instructions.check(scenario.id(), scenario.row(), Set.of())
                && instructions.text(scenario.row()).isBlank()) {
            instructions
                    .source()
                    .rowProblem(
                            "{{blank}}",
                            "the user of scenario " + Text.quote(scenario.id()) + " has no instructions",
                            "fill them in, or remove the row");
        }
    }

    @Override
    public Map<String, String> pins() {
        return model.provider().lifecycle().pins();
    }

    @Override
    public Map<String, ?> host() {
        return model.provider().lifecycle().host();
    }

    @Override
    public boolean prefersOneAtATime() {
        return model.provider().prefersOneAtATime();
    }

    @Override
    public void start(Driver.RunContext run) {
        if (!run.offline()) {
            model.provider().requireUsable();
        }
        model.provider().lifecycle().start(run);
        model.provider().requireContext(model.name(), room.context());
    }

    @Override
    public Session open(ModelCallContext calls, JsonNode row) {
        String text = instructions.text(row);
        ModelCallChain chain = ModelCallChain.open(calls, secrets, List.of(model.provider()));
        return new Session() {
            @Override
            public Optional<String> next(JsonNode history) {
                Reply reply = chain.call(request(text, history), ResponseListener.NONE);
                if (reply.filtered() || reply.text().isBlank()) {
                    throw calls.fail(Failure.of(Cause.CONTENT, "its reply was blank or withheld"));
                }
                return Optional.of(reply.text().strip()).filter(said -> !said.contains(STOP));
            }

            @Override
            public void done() {
                chain.goalDone();
            }

            @Override
            public void close() {
                chain.close();
            }
        };
    }

    private PreparedRequest request(String text, JsonNode history) {
        List<Message> messages = new ArrayList<>(List.of(new Message.User(OPENING)));
        for (JsonNode message : history) {
            String content = Json.text(message.path("content"));
            // Some wires refuse a message with no text.
            String said = content.isBlank() ? "(nothing)" : content;
            String role = Json.text(message.path("role"));
            if (role.equalsIgnoreCase("user")) {
                messages.add(new Message.Assistant(said, List.of()));
            } else if (role.equalsIgnoreCase("assistant")) {
                messages.add(new Message.User(said));
            }
        }
        var chat = new Chat(model.name(), BRIEF + text, messages, List.of(), null, options);
        return PreparedRequest.of(model.provider(), model.route(), Role.USER, room, chat);
    }

    @Override
    public void finish() {
        model.provider().lifecycle().finish();
    }
}
