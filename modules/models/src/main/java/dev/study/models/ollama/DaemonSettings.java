package dev.study.models.ollama;

import dev.study.models.ollama.OllamaException.Code;
import dev.study.spi.internal.Text;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Declares a daemon. Each method checks what it is given, without I/O, and refuses it as {@code invalid}. */
public final class DaemonSettings {
    private static final int USERS_OWN_PORT = 11434;

    @Nullable
    Path executable;

    @Nullable
    String digest;

    @Nullable
    String version;

    @Nullable
    Path store;

    int port;
    Pins pins = Pins.NONE;
    List<String> arguments = List.of("serve");
    Map<String, Optional<String>> environment = Map.of();
    Map<String, String> inherited = System.getenv();
    Path folder = Path.of("").toAbsolutePath();
    Duration readiness = Duration.ofSeconds(60);
    Duration grace = Duration.ofSeconds(5);
    Duration drain = Duration.ZERO;
    MetadataBudget budget = MetadataBudget.unlimited();

    /** Required. It is {@code http://127.0.0.1:PORT}, on any port but Ollama's usual one. */
    public DaemonSettings url(URI url) {
        require(
                "http".equals(url.getScheme())
                        && ("127.0.0.1:" + url.getPort()).equals(url.getRawAuthority())
                        && url.getPort() > 0
                        && url.getPort() <= 0xffff
                        && List.of("", "/").contains(url.getRawPath())
                        && url.getRawQuery() == null,
                "an owned daemon's url is http://127.0.0.1:PORT and no more");
        require(url.getPort() != USERS_OWN_PORT, "port 11434 is left to your everyday Ollama");
        port = url.getPort();
        return this;
    }

    /** Required. */
    public DaemonSettings executable(Path file) {
        require(file.isAbsolute(), "the executable needs an absolute path, not " + Text.quote(file.toString()));
        executable = file;
        return this;
    }

    /** Required: the executable's SHA-256. */
    public DaemonSettings digest(String sha256) {
        digest = Pins.digest(sha256);
        return this;
    }

    /** Required: what {@code /api/version} must answer. */
    public DaemonSettings version(String expected) {
        require(!expected.isBlank(), "the version is blank");
        version = expected.strip();
        return this;
    }

    /** The folder that holds Ollama's {@code manifests} and {@code blobs}. Default: {@link InstalledOllama#store}. */
    public DaemonSettings store(Path models) {
        store = models.toAbsolutePath();
        return this;
    }

    /** At least one is required. */
    public DaemonSettings pin(String model, String sha256) {
        pins = pins.with(model, sha256);
        return this;
    }

    /** In place of {@code serve}. */
    public DaemonSettings arguments(List<String> words) {
        require(words.stream().noneMatch(word -> word.contains("\0")), "an argument holds a NUL character");
        arguments = List.copyOf(words);
        return this;
    }

    /** Sets a variable, or with null removes it. */
    public DaemonSettings variable(String name, @Nullable String value) {
        require(name.matches("[^=\0]+"), Text.quote(name) + " cannot be a variable's name");
        require(value == null || !value.contains("\0"), Text.quote(name) + " holds a NUL character");
        Map<String, Optional<String>> more = new HashMap<>(environment);
        more.put(name, Optional.ofNullable(value));
        environment = more;
        return this;
    }

    /** The folder that it runs in and the variables that it inherits, in place of this program's. */
    public DaemonSettings from(Path workingFolder, Map<String, String> variables) {
        folder = workingFolder.toAbsolutePath();
        inherited = Map.copyOf(variables);
        return this;
    }

    /** How long it has from its launch until it is verified. Default 60 seconds. */
    public DaemonSettings readiness(Duration time) {
        require(!time.isNegative() && !time.isZero(), "readiness must be above zero");
        readiness = time;
        return this;
    }

    /** How long it has to end by itself before it is killed. Default 5 seconds. */
    public DaemonSettings grace(Duration time) {
        require(!time.isNegative(), "grace cannot be negative");
        grace = time;
        return this;
    }

    /** How long its runners then have to end by themselves before they are killed. Default none. */
    public DaemonSettings drain(Duration time) {
        require(!time.isNegative(), "drain cannot be negative");
        drain = time;
        return this;
    }

    public DaemonSettings metadata(MetadataBudget limits) {
        budget = limits;
        return this;
    }

    public Pins pins() {
        return pins;
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + port);
    }

    /** The members of a provider's declaration in a study file, with the settings that are required. */
    public Map<String, Object> declaration() {
        DaemonSettings whole = checked();
        Map<String, Object> daemon = new LinkedHashMap<>();
        daemon.put("executable", String.valueOf(whole.executable));
        daemon.put("digest", String.valueOf(whole.digest));
        daemon.put("version", String.valueOf(whole.version));
        daemon.put("store", String.valueOf(whole.store));
        Map<String, Object> provider = new LinkedHashMap<>();
        provider.put("wire", "ollama");
        provider.put("url", url().toString());
        provider.put("daemon", daemon);
        provider.put("pins", pins.digests());
        return provider;
    }

    /** A copy that later calls do not change, with nothing missing. */
    DaemonSettings checked() {
        require(
                port != 0 && executable != null && digest != null && version != null,
                "a daemon needs its url, executable, digest and version");
        require(!pins.digests().isEmpty(), "a daemon needs at least one pin");
        var copy = new DaemonSettings();
        copy.port = port;
        copy.executable = executable;
        copy.digest = digest;
        copy.version = version;
        copy.store = store != null ? store : usualStore();
        copy.pins = pins;
        copy.environment = environment;
        return copy.arguments(arguments)
                .from(folder, inherited)
                .readiness(readiness)
                .grace(grace)
                .drain(drain)
                .metadata(budget);
    }

    private Path usualStore() {
        Map<String, String> variables = new HashMap<>(inherited);
        environment.forEach((name, value) -> variables.compute(name, (unused, old) -> value.orElse(null)));
        return folder.resolve(InstalledOllama.store(variables));
    }

    private static void require(boolean holds, String what) {
        if (!holds) {
            throw new OllamaException(Code.INVALID, what);
        }
    }
}
