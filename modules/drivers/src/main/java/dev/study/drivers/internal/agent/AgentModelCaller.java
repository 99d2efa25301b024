package dev.study.drivers.internal.agent;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.Stop;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.io.Sha256;
import dev.study.core.meter.Reading;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.Reply;
import dev.study.models.internal.chain.ModelCallChain;
import dev.study.models.internal.chain.PreparedRequest;
import dev.study.models.internal.chain.ResponseListener;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.provider.ModelProvider;
import dev.study.models.internal.wire.ChatRoute;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Makes the built-in agent's model calls in one trial. It estimates the size of each request, and sends only those that
 * fit the context window.
 */
final class AgentModelCaller implements AutoCloseable {
    private final TokenEstimator estimator;
    private final TrialContext trial;
    private final SecretRedactor secrets;
    private final @Nullable ScriptedTransport scripted;
    private final ModelProvider provider;
    private final ChatRoute route;
    private final ModelCallChain chain;

    AgentModelCaller(ModelArmConfig config, TrialContext trial, SecretRedactor secrets) {
        this.estimator = config.gauge();
        this.route = config.route();
        this.trial = trial;
        this.secrets = secrets;
        ScriptedReplies script = config.script();
        scripted = script == null ? null : new ScriptedTransport(script, trial);
        provider = scripted == null ? config.model().provider() : ScriptedTransport.provider(scripted);
        chain = ModelCallChain.open(trial, secrets, List.of(provider));
    }

    /** Whether a chat's projection leaves room for the reply. */
    boolean fits(Chat chat, ContextWindow room) {
        return room.context() == null
                || estimator.measure(chat, "").projected() <= room.forInput().orElseThrow();
    }

    Reply call(Role role, ContextWindow room, Chat chat, Function<String, JsonNode> values) {
        PreparedRequest request = PreparedRequest.of(provider, route, role, room, chat);
        Reading reading = estimator.measure(chat, Sha256.of(secrets.redact(request.bytes())));
        long space = room.forInput().orElse(Long.MAX_VALUE);
        if (reading.projected() > space) {
            throw windowStop(role, reading, space);
        }
        PreparedRequest measured = request.measured(reading);
        if (scripted != null) {
            scripted.prepareReply(measured, values);
        }
        return chain.call(measured, ResponseListener.NONE);
    }

    /** A request that is never admitted has its reading kept as evidence. */
    private FailureException windowStop(Role role, Reading reading, long space) {
        String message = "the prompt is projected at %d tokens, and the room has space for %d (room.context)"
                .formatted(reading.projected(), space);
        FailureException stop = trial.fail(new Failure(
                Cause.CAPACITY, role, message, Stop.of("window", "Projected tokens", space, reading.projected())));
        trial.evidence("window", Json.of(reading));
        return stop;
    }

    void noteToolResult(Message.ToolResult result) {
        if (scripted != null) {
            scripted.noteToolResult(result);
        }
    }

    void goalDone() {
        chain.goalDone();
    }

    @Override
    public void close() {
        chain.close();
    }
}
