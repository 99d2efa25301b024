package dev.study.models.internal.provider;

import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.Wires;
import dev.study.models.ollama.DaemonSettings;
import dev.study.models.ollama.MetadataBudget;
import dev.study.models.ollama.OllamaException;
import dev.study.models.ollama.Pins;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.net.URI;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads a provider's {@code pins}, {@code daemon} and {@code metadata} into a {@link ProviderLifecycle}. It does no
 * I/O.
 */
final class ProviderLifecycleReader {
    private static final String FIX = "study pin ollama prints a block that is right";

    /** A path from the root, alone or after {@code --flag=} or in a list, but not the rest of a URL. */
    private static final Pattern FOLDERS = Pattern.compile("(?<=^|[=:,])/(?!/)([^:,]*/)?");

    private final Node provider;
    private final StudyDeclaration declaration;
    private final ObjectNode definition;

    /** Adds to {@code definition} all that decides the provider's answers, and no absolute path. */
    ProviderLifecycleReader(Node provider, StudyDeclaration declaration, ObjectNode definition) {
        this.provider = provider;
        this.declaration = declaration;
        this.definition = definition;
    }

    ProviderLifecycle read(String name, WireProtocol wire, URI url, Map<String, String> headers) {
        for (String key : List.of("pins", "version", "daemon", "metadata")) {
            if (provider.has(key) && wire != Wires.OLLAMA) {
                provider.get(key).problem("(invalid) " + key + " is for the wire ollama", "remove it");
            }
        }
        var settings = new DaemonSettings();
        provider.get("pins").members().forEach((model, pin) -> {
            attempt(pin, () -> settings.pin(model, pin.text("")));
        });
        if (!settings.pins().digests().isEmpty()) {
            definition.set("pins", Json.of(settings.pins().digests()));
        }
        MetadataBudget budget = budget(limits(provider).overlaid(limits(provider.get("daemon"))));
        String version = provider.get("version").text().map(String::strip).orElse(null);
        if (!provider.has("daemon")) {
            if (version != null) {
                definition.put("version", version);
            }
            return settings.pins().digests().isEmpty() && version == null
                    ? ProviderLifecycle.NONE
                    : new PinnedServerLifecycle(
                            name, url, headers, settings.pins(), version, budget, declaration.secrets());
        }
        Node daemon = provider.get("daemon")
                .only(
                        "executable",
                        "digest",
                        "version",
                        "store",
                        "arguments",
                        "models",
                        "workspace",
                        "metadata",
                        "drain",
                        "environment",
                        "readiness",
                        "grace",
                        "unload");
        if (!daemon.has("version")) {
            daemon = daemon.with("version", provider.get("version"));
        } else if (version != null
                && !version.equals(daemon.get("version").text("").strip())) {
            provider.get("version").problem("(invalid) this version is not the daemon's", "make them the same");
        }
        daemon(daemon, settings.metadata(budget), url);
        requirePinned(daemon.get("models"), settings.pins());
        String unload = daemon.get("unload").choice("trial", List.of("trial", "series"));
        definition.withObjectProperty("daemon").put("unload", unload);
        // Which port it borrows decides nothing.
        definition.remove("url");
        return new OwnedDaemonLifecycle(name, settings, daemon.get("digest").text(""), unload.equals("trial"));
    }

    private static Node limits(Node holder) {
        return holder.get("metadata").only("calls", "bytes", "duration", "timeout");
    }

    /** {@code models} maps names to digests, or lists names or {@code {model, digest}}. */
    private static void requirePinned(Node models, Pins pins) {
        if (!models.present()) {
            return;
        }
        Map<String, Node> listed = new LinkedHashMap<>(models.json().isArray() ? Map.of() : models.members());
        for (Node item : models.json().isArray() ? models.items() : List.<Node>of()) {
            Node name = item.json().isObject()
                    ? item.only("model", "name", "digest").get(item.has("name") ? "name" : "model")
                    : item;
            listed.put(name.text(""), item.get("digest"));
        }
        // Pinning a model again to another digest is refused.
        listed.forEach((model, digest) ->
                digest.text().ifPresent(text -> attempt(digest, () -> pins.with(model, text))));
        Set<String> names = listed.keySet().stream().map(Pins::canonical).collect(Collectors.toSet());
        if (!names.equals(pins.digests().keySet())) {
            models.problem(
                    "(invalid) the daemon's models are not the pinned ones: "
                            + String.join(", ", pins.digests().keySet()),
                    "list exactly those, or remove models");
        }
    }

    private static Duration zeroOrMore(Node time) {
        return Duration.ofMillis(Json.text(time.json()).matches("0+\\s*m?s?") ? 0 : time.duration(1));
    }

    private static MetadataBudget budget(Node limits) {
        long any = Long.MAX_VALUE;
        var budget = new MetadataBudget(
                limits.get("calls").count(1, any, any),
                limits.get("bytes").count(1, any, any),
                Duration.ofMillis(limits.get("duration").duration(any)));
        return limits.has("timeout")
                ? budget.withTimeout(Duration.ofMillis(limits.get("timeout").duration(1)))
                : budget;
    }

    private void daemon(Node daemon, DaemonSettings settings, URI url) {
        required(provider, "url", unused -> settings.url(url));
        required(daemon, "executable", path -> settings.executable(Path.of(path)));
        required(daemon, "digest", settings::digest);
        required(daemon, "version", settings::version);
        daemon.get("store").path().ifPresent(settings::store);
        if (provider.get("pins").members().isEmpty()) {
            daemon.problem("(invalid) an owned daemon serves only pinned models, and there is no pin", FIX);
        }
        settings.from(daemon.get("workspace").path().orElse(daemon.origin().folder()), declaration.environment());
        if (daemon.has("readiness")) {
            settings.readiness(Duration.ofMillis(daemon.get("readiness").duration(1)));
        }
        if (daemon.has("grace")) {
            settings.grace(zeroOrMore(daemon.get("grace")));
        }
        if (daemon.has("drain")) {
            settings.drain(zeroOrMore(daemon.get("drain")));
        }
        ObjectNode described = definition
                .putObject("daemon")
                .put("digest", Json.text(daemon.get("digest").json()).strip().toLowerCase(Locale.ROOT))
                .put("version", daemon.get("version").text("").strip());
        if (daemon.has("arguments")) {
            List<String> arguments = daemon.get("arguments").texts();
            attempt(daemon.get("arguments"), () -> settings.arguments(arguments));
            described.set(
                    "arguments",
                    Json.of(arguments.stream()
                            .map(ProviderLifecycleReader::withoutFolders)
                            .toList()));
        }
        new TreeMap<>(daemon.get("environment").members()).forEach((name, node) -> {
            String value = node.text().orElse(null);
            attempt(node, () -> settings.variable(name, value));
            described.withObjectProperty("environment").put(name, value == null ? null : withoutFolders(value));
        });
    }

    private static String withoutFolders(String text) {
        return FOLDERS.matcher(text).replaceAll("");
    }

    private static void required(Node holder, String key, Consumer<String> setting) {
        Node node = holder.get(key);
        if (!node.present()) {
            node.problem("(invalid) an owned daemon needs its " + key, FIX);
        }
        node.text().ifPresent(text -> attempt(node, () -> setting.accept(text)));
    }

    private static void attempt(Node node, Runnable setting) {
        try {
            setting.run();
        } catch (OllamaException e) {
            node.problem(e.getMessage(), FIX);
        } catch (InvalidPathException e) {
            node.problem("(invalid) " + Text.line(Text.reason(e)), FIX);
        }
    }
}
