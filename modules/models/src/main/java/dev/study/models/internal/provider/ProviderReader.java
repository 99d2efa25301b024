package dev.study.models.internal.provider;

import static java.util.Objects.requireNonNull;

import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.Wires;
import dev.study.models.transport.Transport;
import dev.study.spi.Node;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads one provider: a declared one, a built-in one, or a built-in one with some settings of the study's. */
final class ProviderReader {
    private static final Map<String, WireProtocol.Service> BUILT_IN =
            Wires.ALL.stream().collect(Collectors.toMap(WireProtocol::toString, WireProtocol::service));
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
                "headers",
                "resends",
                "keepAlive",
                "capField",
                "requireUsage",
                "pins",
                "daemon",
                "metadata",
                "roles",
                "procedure");
        this.declaration = declaration;
    }

    ModelProvider read(Map<String, TokenPrice> prices) {
        // A built-in provider's key goes only where its own variables point, never to an address from a study file.
        WireProtocol.Service builtIn = node.has("url") ? null : BUILT_IN.get(name);
        boolean named = BUILT_IN.containsKey(name);
        if (named) {
            // Sent or not, it is a key, which a program may come across and print.
            declaration
                    .secrets()
                    .add(variable(requireNonNull(BUILT_IN.get(name)).keyVariable()));
        }
        WireProtocol wire = Wires.named((named ? node.get("wire") : node.required("wire", "openai"))
                .choice(named ? name : "openai", Wires.NAMES));
        URI url = builtIn != null
                ? builtInUrl(builtIn)
                : ServerUrls.read(node.required("url", "\"http://127.0.0.1:8000/v1\""), declaration.secrets())
                        .map(address -> ServerUrls.base(address, wire))
                        .orElse(NOWHERE);
        boolean hosted = builtIn != null && wire != Wires.OLLAMA;

        DeclaredHeaders extra = DeclaredHeaders.read(node.get("headers"), declaration);
        extra.unset().forEach(variable -> obstacles.add("a header reads " + variable + ", which is not set"));
        boolean needsKey = hosted
                && variable(builtIn == null ? "" : builtIn.urlVariable()).isEmpty()
                && extra.values().isEmpty();
        Map<String, String> headers = wire.headers(key(builtIn, needsKey));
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
                Transport.standard(),
                new ProviderHealth(),
                policy,
                lifecycle);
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

    private URI builtInUrl(WireProtocol.Service builtIn) {
        String typed = variable(builtIn.urlVariable());
        String address = typed.isEmpty() ? builtIn.url() : name.equals("ollama") ? ServerUrls.ollamaHost(typed) : typed;
        return ServerUrls.parse(address, declaration.secrets()).orElseGet(() -> {
            obstacles.add(builtIn.urlVariable() + " is not an HTTP address");
            return NOWHERE;
        });
    }

    private @Nullable String key(WireProtocol.@Nullable Service builtIn, boolean needed) {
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
