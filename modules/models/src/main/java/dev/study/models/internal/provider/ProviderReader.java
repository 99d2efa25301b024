package dev.study.models.internal.provider;

import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.Wires;
import dev.study.models.transport.Transport;
import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.LaunchSpec;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads one provider: a declared one, a built-in one, or a built-in one with some settings of the study's. */
final class ProviderReader {
    private static final URI NOWHERE = URI.create("http://invalid");

    private final String name;
    private final Node node;
    private final StudyDeclaration declaration;
    private final List<String> obstacles = new ArrayList<>();

    ProviderReader(String name, Node node, StudyDeclaration declaration) {
        this.name = name;
        this.node = node.only(
                "wire",
                "url",
                "keyEnv",
                "keyCommand",
                "headers",
                "resends",
                "patience",
                "keepAlive",
                "capField",
                "requireUsage",
                "pins",
                "version",
                "entry",
                "daemon",
                "metadata",
                "roles",
                "procedure");
        this.declaration = declaration;
    }

    ModelProvider read(Map<String, TokenPrice> prices) {
        // A built-in provider's key goes only where its own variables point, never to an address from a study file.
        Optional<BuiltInProvider> named = BuiltInProvider.named(name);
        BuiltInProvider builtIn = node.has("url") ? null : named.orElse(null);
        // Sent or not, it is a key, which a program may come across and print.
        named.ifPresent(known -> declaration.secrets().add(variable(known.keyVariable())));
        WireProtocol wire = Wires.named((named.isPresent() ? node.get("wire") : node.required("wire", "openai"))
                .choice(named.map(known -> known.wire().toString()).orElse("openai"), Wires.NAMES));
        URI url = builtIn != null
                ? builtInUrl(builtIn)
                : ServerUrls.read(node.required("url", "\"http://127.0.0.1:8000/v1\""), declaration.secrets())
                        .map(address -> ServerUrls.base(address, wire))
                        .orElse(NOWHERE);
        boolean hosted = builtIn != null && !builtIn.is(BuiltInProvider.Trait.LOCAL);

        DeclaredHeaders extra = DeclaredHeaders.read(node.get("headers"), declaration);
        extra.unset().forEach(variable -> obstacles.add("a header reads " + variable + ", which is not set"));
        boolean needsKey = builtIn != null
                && hosted
                && (builtIn.url().isEmpty() || variable(builtIn.urlVariable()).isEmpty())
                && extra.values().isEmpty();
        Transport transport = node.has("keyCommand") ? withKeyCommand() : Transport.standard();
        String key = node.has("keyCommand") ? null : key(builtIn, needsKey);
        boolean bearer = key != null
                && named.filter(known -> known.is(BuiltInProvider.Trait.BEARER)).isPresent();
        Map<String, String> headers = wire.headers(bearer ? null : key);
        if (bearer) {
            headers.put("authorization", "Bearer " + key);
        }
        headers.putAll(extra.values());

        JsonNode keepAlive = keepAlive(node.get("keepAlive"), wire);
        boolean requireUsage = node.get("requireUsage").flag(false);
        ObjectNode definition = Json.object()
                .put("name", name)
                .put("wire", wire.toString())
                .put("url", declaration.secrets().redact(url.toString()))
                .put("requireUsage", requireUsage)
                .set("headers", Json.of(extra.definition()));
        if (keepAlive != null) {
            definition.set("keepAlive", keepAlive);
        }
        String capField = capField(node.get("capField"), wire);
        if (capField != null) {
            definition.put("capField", capField);
        }
        ProviderPolicy policy = ProviderPolicy.read(node, wire);
        policy.describe(definition);
        ProviderLifecycle lifecycle =
                new ProviderLifecycleReader(node, declaration, definition).read(name, wire, url, headers);
        return new ModelProvider(
                name,
                wire,
                url,
                headers,
                (int) node.get("resends").count(0, 100, 4),
                keepAlive,
                capField,
                requireUsage,
                hosted,
                obstacles.isEmpty()
                        ? null
                        : "%s:%d: provider %s cannot be called: %s"
                                .formatted(node.origin().name(), node.line(), name, String.join("; ", obstacles)),
                prices,
                definition,
                transport,
                health(),
                policy,
                lifecycle);
    }

    private ProviderHealth health() {
        Node patience = node.get("patience");
        if (patience.present() && node.has("resends")) {
            patience.problem("a provider with resends does not wait out an outage", "remove resends or patience");
        }
        return new ProviderHealth(!node.has("resends"), patience.duration(ProviderHealth.USUAL_PATIENCE_MILLIS));
    }

    private static @Nullable JsonNode keepAlive(Node keepAlive, WireProtocol wire) {
        if (!keepAlive.present()) {
            return null;
        }
        String typed = keepAlive.text("");
        boolean seconds = typed.matches("-?\\d{1,18}");
        if (wire != Wires.OLLAMA || !(seconds || typed.matches("-?(\\d+(\\.\\d+)?(ms|s|m|h))++"))) {
            keepAlive.problem(
                    "keepAlive is for Ollama, and is seconds or a duration", "write it like 10m, or remove it");
        }
        // Ollama refuses seconds that are in quotes.
        return seconds ? Json.of(Long.parseLong(typed)) : keepAlive.json();
    }

    private static @Nullable String capField(Node capField, WireProtocol wire) {
        if (!capField.present()) {
            return null;
        }
        if (wire != Wires.OPENAI) {
            capField.problem("capField is for the openai wire", "remove it");
        }
        return capField.choice("max_tokens", List.of("max_tokens", "max_completion_tokens"));
    }

    /** The command is the user's own, such as a cloud's login tool, so it gets their whole environment. */
    private Transport withKeyCommand() {
        Node command = node.get("keyCommand");
        List<String> argv = new ArrayList<>(command.texts());
        if (node.has("keyEnv")) {
            command.problem("a provider has keyEnv or keyCommand, not both", "remove one");
        }
        if (argv.isEmpty()) {
            command.problem("keyCommand names no program", "write it like [gcloud, auth, print-access-token]");
            return Transport.standard();
        }
        ExecutableFinder.find(argv.get(0), ExecutableFinder.searchPath(declaration.environment()), declaration.folder())
                .ifPresentOrElse(
                        program -> argv.set(0, program.toString()),
                        () -> obstacles.add("its keyCommand " + Text.quote(argv.get(0)) + " was not found"));
        var launch = new LaunchSpec(argv, declaration.folder(), declaration.environment());
        return new KeyCommandTransport(name, launch, declaration.secrets(), Transport.standard());
    }

    private URI builtInUrl(BuiltInProvider builtIn) {
        String typed = variable(builtIn.urlVariable());
        String region = variable(BuiltInProvider.REGION);
        boolean lacksRegion = builtIn.url().contains(BuiltInProvider.REGION) && !region.matches("[a-z0-9-]+");
        if (typed.isEmpty() && (builtIn.url().isEmpty() || lacksRegion)) {
            obstacles.add(
                    lacksRegion ? BuiltInProvider.REGION + " names no region" : builtIn.urlVariable() + " is not set");
            return NOWHERE;
        }
        String address = typed.isEmpty()
                ? builtIn.url().replace(BuiltInProvider.REGION, region)
                : name.equals("ollama") ? ServerUrls.ollamaHost(typed) : typed;
        if (builtIn.is(BuiltInProvider.Trait.AZURE_PATH)) {
            address = address.replaceFirst("^(\\w+://[^/?]+)(/openai)?/*$", "$1/openai/v1");
        }
        return ServerUrls.parse(address, declaration.secrets()).orElseGet(() -> {
            obstacles.add(builtIn.urlVariable() + " is not an HTTP address");
            return NOWHERE;
        });
    }

    private @Nullable String key(@Nullable BuiltInProvider builtIn, boolean needed) {
        Node keyEnv = node.get("keyEnv");
        String variable = keyEnv.text(builtIn == null ? "" : builtIn.keyVariable());
        if (keyEnv.present() && !variable.matches("[A-Za-z_]\\w*")) {
            declaration.secrets().add(variable);
            keyEnv.problem(
                    "keyEnv is the name of an environment variable, not the key itself",
                    "write it like keyEnv: LAB_KEY, and export the key there");
            return null;
        }
        String key = variable(variable);
        declaration.secrets().add(key);
        if (key.isEmpty() && (needed || keyEnv.present())) {
            obstacles.add(variable + " is not set\n  fix: export " + variable + "=<your key>");
        } else if (!DeclaredHeaders.sendable(key)) {
            obstacles.add(variable + " holds characters that no key has");
        }
        return key.isEmpty() || !DeclaredHeaders.sendable(key) ? null : key;
    }

    private String variable(String variable) {
        return declaration.environment().getOrDefault(variable, "").strip();
    }
}
