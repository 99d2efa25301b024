package dev.study.drivers.internal.agent;

import dev.study.core.internal.dataset.Template;
import dev.study.core.internal.driver.Declaration;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.core.internal.tree.Node;
import dev.study.drivers.internal.tool.Tools;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.models.internal.provider.Options;
import dev.study.models.internal.provider.Providers;
import dev.study.models.internal.provider.Room;
import dev.study.models.internal.wire.Wire;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an arm that is a model, or a script in place of one, run by the built-in agent. */
public final class ModelKind implements DriverKind {
    private static final List<String> KEYS =
            List.of("system", "prompt", "images", "options", "schema", "room", "gauge");

    private final Providers providers;
    private final boolean scripted;

    private ModelKind(Providers providers, boolean scripted) {
        this.providers = providers;
        this.scripted = scripted;
    }

    public static ModelKind model(Providers providers) {
        return new ModelKind(providers, false);
    }

    public static ModelKind script(Providers providers) {
        return new ModelKind(providers, true);
    }

    @Override
    public String key() {
        return scripted ? "script" : "model";
    }

    @Override
    public Driver read(Node arm, Declaration declaration) {
        Tools tools = tools(arm, declaration);
        Providers.Model model = readModel(arm);
        Room room = providers.room(arm.get("room"), model.provider());
        checkRecap(declaration.root().get("room").overlaid(arm.get("room")).get("recap"), room);
        Options.check(arm.get("options"), model.provider().wire(), room);
        arm.get("schema").members();
        var driver = new ModelDriver(
                new Agent(
                        model,
                        room,
                        text(arm.get("system")),
                        text(arm.get("prompt")),
                        arm.has("schema") ? arm.get("schema").json() : null,
                        arm.has("options") ? arm.get("options").json() : Json.object(),
                        Gauge.read(arm.get("gauge")),
                        new Images(arm.get("images")),
                        tools,
                        scripted ? new Script(arm.get("script")) : null),
                declaration.secrets());
        if (!scripted && arm.get("prompt").text().isPresent() && Template.nameOnly(driver.templates(), Set.of())) {
            arm.get("prompt")
                    .problem(
                            "the prompt uses neither {{input}} nor a field, so every goal would send the same text: "
                                    + Text.quote(arm.get("prompt").text("")),
                            "write the prompt's own text here, with {{input}} where the question goes; fixed instructions belong in system");
        }
        return driver;
    }

    /** A script's replies do not depend on what is asked. */
    @Override
    public boolean seesOnlyInput(Driver driver) {
        return !scripted && Template.nameOnly(driver.templates(), Set.of(Agent.INPUT));
    }

    private Providers.Model readModel(Node arm) {
        if (scripted) {
            return new Providers.Model(Playback.provider(Playback.UNCUED), Playback.MODEL);
        }
        // A model that cannot be read is already a problem. This one stands in, so that the rest is checked too.
        return providers.model(arm.get("model")).orElse(new Providers.Model(providers.builtIn(Wire.OPENAI), ""));
    }

    /** An arm without tools runs no process, so it gets no folder. */
    private @Nullable Tools tools(Node arm, Declaration declaration) {
        List<String> own = Stream.concat(Stream.of(key()), KEYS.stream()).toList();
        if (!arm.get("tools").items().isEmpty()) {
            return new Tools(arm, declaration, own);
        }
        arm.only(Stream.of(own, Tools.KEYS, ProcessArm.KEYS)
                .flatMap(List::stream)
                .toList());
        Stream.concat(Stream.of("deny"), ProcessArm.KEYS.stream())
                .filter(key -> arm.has(key) && !List.of("agent", "subject").contains(key))
                .forEach(key -> arm.get(key)
                        .problem(
                                Text.quote(key) + " is for an arm's tools, and this one has none",
                                "remove it, or add tools"));
        return null;
    }

    private static void checkRecap(Node recap, Room room) {
        Long cap = room.recap();
        if (cap != null && room.context() == null) {
            recap.problem("recap needs a context, which says when to summarise", "add context to the room");
        } else if (cap != null && cap >= room.forInput().orElseThrow()) {
            recap.problem(
                    "a summary of %d tokens would fill the %d that the room has for input"
                            .formatted(cap, room.forInput().orElseThrow()),
                    "lower recap, or raise context");
        }
    }

    private static @Nullable Template text(Node template) {
        return template.text().isPresent() ? new Template(template) : null;
    }
}
