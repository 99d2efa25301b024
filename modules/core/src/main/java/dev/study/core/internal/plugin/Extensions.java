package dev.study.core.internal.plugin;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.spi.Extension;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The extensions that {@link ServiceLoader} finds on the class path, and in the jars that {@code plugins} names. */
public final class Extensions {
    public static final String KEY = "plugins";

    /** Each module asks for its own extensions, and all must get the same classes. */
    private static final Map<List<LoadedCode>, Extensions> LOADED = new ConcurrentHashMap<>();

    private final List<Extension> found = new ArrayList<>();
    private final Set<LoadedCode> code = new LinkedHashSet<>();

    private Extensions(List<LoadedCode> jars) {
        code.addAll(jars);
        try {
            ServiceLoader.load(Extension.class, loader(jars)).forEach(found::add);
            found.sort(Comparator.comparingInt(
                    each -> each instanceof BuiltInExtension own ? own.rank() : Integer.MAX_VALUE));
            for (Extension plugin : found) {
                if (!(plugin instanceof BuiltInExtension)) {
                    check(plugin);
                    LoadedCode.of(plugin.getClass()).ifPresent(code::add);
                }
            }
        } catch (ServiceConfigurationError | LinkageError | IOException e) {
            throw StudyException.config("a plug-in cannot be loaded: " + Text.line(Text.printable(e.toString()))
                    + (e.getCause() == null
                            ? ""
                            : " (" + Text.line(Text.printable(e.getCause().toString())) + ")")
                    + "\n  fix: build it for this Study and this Java, and list the jars that it uses under plugins");
        }
    }

    private static ClassLoader loader(List<LoadedCode> jars) throws IOException {
        URL[] urls = new URL[jars.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = jars.get(i).path().toUri().toURL();
        }
        ClassLoader own = Extensions.class.getClassLoader();
        return jars.isEmpty() ? own : new URLClassLoader(urls, own);
    }

    private void check(Extension plugin) {
        String who = "the plug-in " + plugin.getClass().getName();
        if (!Json.parseOrMissing(plugin.schema()).isObject()) {
            throw StudyException.config(who + " has a schema that is no JSON object"
                    + "\n  fix: return one with a member for each key that it reads");
        }
        for (ExtensionPoint point : ExtensionPoint.values()) {
            if (point.has(plugin)
                    && found.stream()
                            .filter(other -> other.getClass() != plugin.getClass() && point.has(other))
                            .flatMap(other -> other instanceof BuiltInExtension own
                                    ? own.names().stream()
                                    : Stream.of(other.name()))
                            .anyMatch(plugin.name()::equalsIgnoreCase)) {
                throw StudyException.config(who + " is named " + Text.quote(plugin.name()) + ", which another "
                        + point.definition() + " uses\n  fix: rename it, or remove one of the two");
            }
        }
    }

    public static Extensions onClassPath() {
        return LOADED.computeIfAbsent(List.of(), Extensions::new);
    }

    /** Those of a study or a rubric. It is refused if one cannot be loaded, since its other keys then make no sense. */
    public static Extensions of(Node document) {
        Node listed = document.get(KEY);
        if (!listed.present()) {
            return onClassPath();
        }
        List<Node> names = listed.json().isArray() ? listed.items() : List.of(listed);
        List<LoadedCode> jars =
                names.stream().flatMap(name -> jar(name).stream()).toList();
        if (jars.size() < names.size()) {
            throw StudyException.config(listed.origin().problems().describe());
        }
        Extensions all = LOADED.computeIfAbsent(jars, Extensions::new);
        if (!jars.isEmpty() && all.found.stream().allMatch(BuiltInExtension.class::isInstance)) {
            listed.problem(
                    "no jar under plugins holds an extension",
                    "list its classes in META-INF/services/" + Extension.class.getName());
            throw StudyException.config(listed.origin().problems().describe());
        }
        return all;
    }

    private static Optional<LoadedCode> jar(Node name) {
        Path path = name.path().map(Path::toAbsolutePath).orElse(null);
        String plugin = "the plug-in " + Text.quote(name.text(""));
        if (path == null || !Files.exists(path)) {
            name.problem(
                    plugin + " is needed, and is missing",
                    path == null ? "name a jar" : "build it or put it back, at " + path);
            return Optional.empty();
        }
        try {
            new JarFile(path.toFile()).close();
            name.origin().referencedFiles().add(path, name);
            return Optional.of(LoadedCode.of(path));
        } catch (IOException e) {
            name.problem(plugin + " is not a jar: " + Text.line(Text.reason(e)), "name the jar that its build makes");
            return Optional.empty();
        }
    }

    /** Study's own come first. */
    public <T extends Extension> List<T> all(Class<T> type) {
        return found.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** The keys that an extension reads, besides its name. */
    public static List<String> options(Extension extension) {
        return Json.parse(extension.schema()).propertyNames().stream()
                .filter(key -> !key.equals(extension.name()))
                .toList();
    }

    /** All the plug-ins' code, since any jar may call any other. */
    public List<LoadedCode> code() {
        return List.copyOf(code);
    }

    /** Its digests, by the file's name. */
    public Map<String, String> digests() {
        Map<String, String> digests = new TreeMap<>();
        code.forEach(jar -> digests.merge(jar.name(), jar.digest(), (one, other) -> Json.digest(List.of(one, other))));
        return digests;
    }

    /** The name of a jar that has been written since it was loaded. */
    public Optional<String> changed() {
        return code.stream().filter(LoadedCode::changed).map(LoadedCode::name).findFirst();
    }

    /** A copy of the study file's JSON Schema, with each extension's keys in their place. */
    public JsonNode addTo(JsonNode schema) {
        JsonNode whole = schema.deepCopy();
        for (ExtensionPoint point : ExtensionPoint.values()) {
            ObjectNode definition = whole.withObject("/definitions/" + point.definition());
            ObjectNode keys = definition.withObjectProperty("properties");
            for (Extension extension : found.stream().filter(point::has).toList()) {
                // Kinds may share a key, and it then allows what either does.
                Json.parse(extension.schema())
                        .forEachEntry((key, part) -> keys.set(
                                key,
                                keys.has(key) && !keys.get(key).equals(part)
                                        ? Json.object()
                                                .set(
                                                        "anyOf",
                                                        Json.array()
                                                                .add(keys.get(key))
                                                                .add(part))
                                        : part));
                if (extension instanceof BuiltInExtension || point == ExtensionPoint.DATASET) {
                    continue;
                }
                keys.putIfAbsent(extension.name(), Json.object());
                if (definition.has("oneOf")) {
                    definition
                            .withArrayProperty("oneOf")
                            .addObject()
                            .putArray("required")
                            .add(extension.name());
                }
            }
        }
        return whole;
    }
}
