package dev.study.evaluator.internal.agent;

import dev.study.core.Cause;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.evaluator.Turn;
import dev.study.evaluator.internal.delivery.HiddenPaths;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.Reply;
import dev.study.models.chat.ToolCall;
import dev.study.models.internal.chain.ModelCallChain;
import dev.study.models.internal.chain.PreparedRequest;
import dev.study.models.internal.chain.ResponseListener;
import dev.study.models.internal.chain.ToolLoop;
import dev.study.models.internal.gateway.ModelGateway;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.provider.ProviderRegistry;
import dev.study.models.internal.wire.ChatRoute;
import dev.study.models.internal.wire.WireProtocol;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Runs an agent that is a model, by letting it call the turn's tools until it answers. Each turn is a new conversation.
 */
record ModelAgentRunner(ProviderRegistry.Model model, ContextWindow room, JsonNode options) implements AgentRunner {
    private static final int MOST_ROUNDS = 200;

    @Override
    public JsonNode definition() {
        return Json.object()
                .put("model", model.toString())
                .set("provider", model.provider().definition())
                .set("room", Json.of(room))
                .set("options", options);
    }

    @Override
    public Map<WireProtocol, ModelGateway.Upstream> upstreams() {
        return Map.of(model.provider().wire(), new ModelGateway.Upstream(model.provider(), room));
    }

    @Override
    public List<ModelProvider> providers() {
        return List.of(model.provider());
    }

    @Override
    public String runTurn(Turn turn, ModelCallContext trial, SecretRedactor secrets, HiddenPaths hidden) {
        try (ModelCallChain chain = ModelCallChain.open(trial, secrets, providers())) {
            var conversation = new TurnConversation(turn, chain, new JudgeScreenshots(trial));
            var loop = new ToolLoop();
            ToolLoop.Answer answer = loop.untilAnswer(conversation);
            if (conversation.needsReminder(answer)) {
                conversation.remind();
                answer = loop.untilAnswer(conversation);
            }
            ToolCall submitted = answer.call();
            if (submitted == null) {
                return answer.reply().text();
            }
            return answerIn(submitted);
        }
    }

    /** A model may fill in both parameters, one of them with nothing. */
    private static String answerIn(ToolCall submit) {
        JsonNode arguments = submit.arguments();
        return givesReceipt(submit)
                ? Json.string(Json.object().set("receipt", arguments.path("receipt")))
                : Json.text(arguments.has("answer") ? arguments.path("answer") : arguments);
    }

    private static boolean givesReceipt(ToolCall submit) {
        return !submit.arguments().path("receipt").stringValueOpt().orElse("").isBlank();
    }

    /** Any reply will do, since a provider refuses a wrong key, model or option, and a model that takes no tools. */
    @Override
    public void tryModel(Role role, ModelCallContext trial, SecretRedactor secrets) {
        Chat chat = new Chat(
                model.name(),
                null,
                List.of(new Message.User("This only tests the connection. Call submit, with no arguments.")),
                TurnTools.offered(Turn.Phase.FINAL, true),
                null,
                options);
        try (ModelCallChain chain = ModelCallChain.open(trial, secrets, providers())) {
            chain.call(
                    PreparedRequest.of(model.provider(), model.toolRoute(), role, room, chat), ResponseListener.NONE);
        }
    }

    private final class TurnConversation implements ToolLoop.Conversation {
        private final Turn turn;
        private final ModelCallChain chain;
        private final JudgeScreenshots screenshots;
        private final TurnMessages messages;
        private Chat chat;
        private int replies;

        TurnConversation(Turn turn, ModelCallChain chain, JudgeScreenshots screenshots) {
            this.screenshots = screenshots;
            this.turn = turn;
            this.chain = chain;
            this.messages = new TurnMessages(room);
            this.chat = new Chat(
                    model.name(),
                    turn.guidance() + "\n" + AgentGuidance.resource("model.md"),
                    List.of(new Message.User(messages.opening(turn, screenshots))),
                    TurnTools.offered(turn.phase(), true),
                    null,
                    options);
        }

        @Override
        public Reply ask() {
            if (replies++ == MOST_ROUNDS) {
                throw new FailureException(Cause.CAPACITY, "it had not answered after " + MOST_ROUNDS + " replies");
            }

            if (turn.phase().collects() && room.forInput().isPresent()) {
                chat = CollectorHistory.within(chat, room.forInput().getAsLong() * 3);
            }
            Role role = turn.phase().collects() ? Role.AGENT : Role.JUDGE;
            chat = chat.then(screenshots.take().toArray(Message[]::new));
            ChatRoute route = model.toolRoute();
            return screenshots.ask(
                    chat,
                    sent -> PreparedRequest.of(
                            model.provider(), route, role, room, route.encodeForCache(sent), Map.of()),
                    chain);
        }

        @Override
        public boolean isAnswer(ToolCall call) {
            // A receipt that was miscopied is sent back, so that the turn is not lost.
            return call.name().equals("submit")
                    && (turn.phase().collects()
                            || !givesReceipt(call)
                            || turn.check(answerIn(call)).isEmpty());
        }

        @Override
        public Message.ToolResult run(ToolCall call) {
            TurnTools.Result result = call.name().equals("submit")
                    ? TurnTools.check(turn, answerIn(call))
                    : TurnTools.call(turn, call.name(), call.arguments());
            int offset =
                    call.name().equals("read") ? call.arguments().path("offset").asInt(0) : 0;
            if (offset == 0 && !turn.phase().collects()) {
                result.screenshot()
                        .ifPresent(image ->
                                screenshots.add(Json.text(call.arguments().path("name")), image));
            }
            String text = switch (call.name()) {
                case "read" -> messages.page(Json.text(call.arguments().path("name")), result.text(), offset);
                case "observe" -> messages.observed(result.text());
                default -> messages.shortened(result.text());
            };
            return new Message.ToolResult(call, text, result.failed());
        }

        @Override
        public void add(Message.Assistant reply, List<Message.ToolResult> results) {
            chat = chat.then(reply).then(results.toArray(Message[]::new));
        }

        /** Whether the model only talked, where it should have used the tools. */
        boolean needsReminder(ToolLoop.Answer answer) {
            String text = answer.reply().text();
            boolean answered =
                    turn.phase().collects() ? replies > 1 : text.contains("\"format\"") || text.contains("\"receipt\"");
            return answer.call() == null && !answered && !text.isBlank();
        }

        void remind() {
            chat = chat.then(new Message.User("Only tool calls have any effect. Use the tools, and end with submit."));
        }
    }
}
