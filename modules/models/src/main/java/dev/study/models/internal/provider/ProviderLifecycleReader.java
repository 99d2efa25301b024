package dev.study.models.internal.provider;

import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.models.internal.wire.WireProtocol;
import dev.study.models.internal.wire.Wires;
import dev.study.models.ollama.DaemonSettings;
import dev.study.models.ollama.MetadataBudget;
import dev.study.models.ollama.OllamaException;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.net.URI;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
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
        for (String key : List.of("pins", "daemon", "metadata")) {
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
        MetadataBudget budget = budget(provider.get("metadata").only("calls", "bytes", "duration"));
        if (!provider.has("daemon")) {
            return settings.pins().digests().isEmpty()
                    ? ProviderLifecycle.NONE
                    : new PinnedServerLifecycle(name, url, headers, settings.pins(), budget, declaration.secrets());
        }
        Node daemon = provider.get("daemon")
                .only(
                        "executable",
                        "digest",
                        "version",
                        "store",
                        "arguments",
                        "environment",
                        "readiness",
                        "grace",
                        "unload");
        daemon(daemon, settings.metadata(budget), url);
        String unload = daemon.get("unload").choice("trial", List.of("trial", "series"));
        definition.withObjectProperty("daemon").put("unload", unload);
        // Which port it borrows decides nothing.
        definition.remove("url");
        return new OwnedDaemonLifecycle(name, settings, daemon.get("digest").text(""), unload.equals("trial"));
    }

    private static MetadataBudget budget(Node limits) {
        long any = Long.MAX_VALUE;
        return new MetadataBudget(
                limits.get("calls").count(1, any, any),
                limits.get("bytes").count(1, any, any),
                Duration.ofMillis(limits.get("duration").duration(any)));
    }

    private void daemon(Node daemon, DaemonSettings settings, URI url) {
        required(provider, "url", unused -> settings.url(url));
        required(daemon, "executable", path -> settings.executable(Path.of(path)));
        required(daemon, "digest", settings::digest);
        required(daemon, "version", settings::version);
        required(daemon, "store", unused -> daemon.get("store").path().ifPresent(settings::store));
        if (provider.get("pins").members().isEmpty()) {
            daemon.problem("(invalid) an owned daemon serves only pinned models, and there is no pin", FIX);
        }
        settings.from(daemon.origin().folder(), declaration.environment());
        if (daemon.has("readiness")) {
            settings.readiness(Duration.ofMillis(daemon.get("readiness").duration(1)));
        }
        if (daemon.has("grace")) {
            boolean none = Json.text(daemon.get("grace").json()).matches("0+\\s*m?s?");
            settings.grace(Duration.ofMillis(none ? 0 : daemon.get("grace").duration(1)));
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
