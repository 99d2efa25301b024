package dev.study.drivers.internal.agent;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.drivers.internal.tool.DeclaredTools;
import dev.study.drivers.internal.workspace.ProcessArm;
import dev.study.models.internal.provider.ContextWindow;
import dev.study.models.internal.provider.ModelOptionsCheck;
import dev.study.models.internal.provider.ProviderRegistry;
import dev.study.models.internal.wire.ChatRoute;
import dev.study.models.internal.wire.Wires;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an arm that is a model, or a script in place of one, run by the built-in agent. */
public final class ModelArmKind implements DriverKind {
    private static final List<String> KEYS = List.of(
            "system", "prompt", "messages", "examples", "images", "options", "schema", "route", "room", "gauge");

    private final ProviderRegistry providers;
    private final boolean scripted;

    private ModelArmKind(ProviderRegistry providers, boolean scripted) {
        this.providers = providers;
        this.scripted = scripted;
    }

    public static ModelArmKind model(ProviderRegistry providers) {
        return new ModelArmKind(providers, false);
    }

    public static ModelArmKind script(ProviderRegistry providers) {
        return new ModelArmKind(providers, true);
    }

    @Override
    public String key() {
        return scripted ? "script" : "model";
    }

    @Override
    public Driver read(Node arm, StudyDeclaration declaration) {
        DeclaredTools tools = tools(arm, declaration);
        ProviderRegistry.Model model = readModel(arm);
        ContextWindow room = providers.room(arm.get("room"), model.provider());
        checkRecap(declaration.root().get("room").overlaid(arm.get("room")).get("recap"), room);
        ModelOptionsCheck.check(arm.get("options"), model.provider().wire(), room);
        ChatRoute route = route(arm, model, tools != null);
        checkSchema(arm.get("schema"), model, route);
        var prompt = new ArmPrompt(arm, declaration);
        var driver = new ModelDriver(
                new ModelArmConfig(
                        model,
                        route,
                        room,
                        prompt,
                        arm.has("schema") ? arm.get("schema").json() : null,
                        arm.has("options") ? arm.get("options").json() : Json.object(),
                        TokenEstimator.read(arm.get("gauge")),
                        new PromptImages(arm.get("images")),
                        tools,
                        scripted ? new ScriptedReplies(arm.get("script")) : null),
                declaration.secrets());
        if (!scripted && FieldTemplate.nameOnly(driver.templates(), Set.of())) {
            prompt.refuseAsFixed();
        }
        return driver;
    }

    /** A script's replies do not depend on what is asked. */
    @Override
    public boolean seesOnlyInput(Driver driver) {
        return !scripted && FieldTemplate.nameOnly(driver.templates(), Set.of(ModelArmConfig.INPUT));
    }

    private ProviderRegistry.Model readModel(Node arm) {
        if (scripted) {
            return new ProviderRegistry.Model(
                    ScriptedTransport.provider(ScriptedTransport.UNUSED), ScriptedTransport.MODEL);
        }
        // A model that cannot be read is already a problem. This one stands in, so that the rest is checked too.
        return providers
                .model(arm.get("model"))
                .orElse(new ProviderRegistry.Model(providers.builtIn(Wires.OPENAI), ""));
    }

    /** An arm without tools runs no process, so it gets no folder. */
    private @Nullable DeclaredTools tools(Node arm, StudyDeclaration declaration) {
        List<String> own = Stream.concat(Stream.of(key()), KEYS.stream()).toList();
        if (!arm.get("tools").items().isEmpty()) {
            return new DeclaredTools(arm, declaration, own);
        }
        arm.only(Stream.of(own, DeclaredTools.KEYS, ProcessArm.KEYS)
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

    private static ChatRoute route(Node arm, ProviderRegistry.Model model, boolean tools) {
        Node asked = arm.get("route");
        ChatRoute plain = tools ? model.toolRoute() : model.route();
        ChatRoute usual = arm.has("schema") ? model.schemaRoute(plain) : plain;
        Map<String, ChatRoute> choices = new TreeMap<>(model.provider().wire().routeChoices());
        if (asked.present() && choices.isEmpty()) {
            asked.problem("the wire " + model.provider().wire() + " has no choice of route", "remove it");
            return usual;
        }
        return asked.present()
                ? choices.getOrDefault(asked.choice("chat", List.copyOf(choices.keySet())), usual)
                : usual;
    }

    private static void checkSchema(Node schema, ProviderRegistry.Model model, ChatRoute route) {
        schema.members();
        if (schema.json().isObject() && model.limitsSchemas()) {
            route.refusal(schema.json())
                    .ifPresent(why -> schema.problem(
                            model + " cannot be held to this schema: " + why,
                            "change it, and grade what it cannot say with a schema assertion"));
        }
    }

    private static void checkRecap(Node recap, ContextWindow room) {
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
}
