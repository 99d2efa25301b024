package dev.study.drivers.internal.agent;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.Role;
import dev.study.core.Stop;
import dev.study.core.internal.driver.Trial;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Secrets;
import dev.study.core.internal.io.Sha256;
import dev.study.core.meter.Reading;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.Reply;
import dev.study.models.internal.chain.Chain;
import dev.study.models.internal.chain.Listener;
import dev.study.models.internal.chain.Prepared;
import dev.study.models.internal.provider.Provider;
import dev.study.models.internal.provider.Room;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Measures each of a trial's requests, and sends only those that fit their window. */
final class Caller implements AutoCloseable {
    private final Gauge gauge;
    private final Trial trial;
    private final Secrets secrets;
    private final @Nullable Playback playback;
    private final Provider provider;
    private final Chain chain;

    Caller(Agent agent, Trial trial, Secrets secrets) {
        this.gauge = agent.gauge();
        this.trial = trial;
        this.secrets = secrets;
        Script script = agent.script();
        playback = script == null ? null : new Playback(script, trial);
        provider = playback == null ? agent.model().provider() : Playback.provider(playback);
        chain = Chain.open(trial, secrets, List.of(provider));
    }

    /** Whether a chat's projection leaves room for the reply. */
    boolean fits(Chat chat, Room room) {
        return room.context() == null
                || gauge.measure(chat, "").projected() <= room.forInput().orElseThrow();
    }

    Reply call(Role role, Room room, Chat chat, Function<String, JsonNode> values) {
        Prepared request = Agent.request(provider, role, room, chat);
        Reading reading = gauge.measure(chat, Sha256.of(secrets.redact(request.bytes())));
        long space = room.forInput().orElse(Long.MAX_VALUE);
        if (reading.projected() > space) {
            throw windowStop(role, reading, space);
        }
        Prepared measured = request.measured(reading);
        if (playback != null) {
            playback.cue(measured, values);
        }
        return chain.call(measured, Listener.NONE);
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

    void heard(Message.ToolResult result) {
        if (playback != null) {
            playback.heard(result);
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
