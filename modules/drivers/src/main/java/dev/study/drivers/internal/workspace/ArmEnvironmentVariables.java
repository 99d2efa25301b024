package dev.study.drivers.internal.workspace;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.models.internal.provider.BuiltInProvider;
import dev.study.models.internal.provider.DeclaredHeaders;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.capture.GeneratedFiles;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An arm's {@code env}, which holds settings and is stored, and its {@code passEnv}, whose values never are. */
final class ArmEnvironmentVariables {
    private static final List<String> USUAL_KEYS = List.of("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "OLLAMA_API_KEY");
    private static final List<String> STUDYS_OWN =
            List.of("STUDY_TRIAL", "STUDY_ARM", "STUDY_GOAL", "STUDY_EVIDENCE", "STUDY_HISTORY");
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w.-]*");

    private final StudyDeclaration declaration;
    private final Set<String> providerKeys = new HashSet<>(USUAL_KEYS);
    private final Map<String, String> frozen;
    private final Map<String, String> passed = new TreeMap<>();
    private final Map<String, FieldTemplate> declared = new TreeMap<>();
    private final Map<String, @Nullable String> definition = new TreeMap<>();

    ArmEnvironmentVariables(Node arm, StudyDeclaration declaration) {
        this.declaration = declaration;
        frozen = GeneratedFiles.variablesFor(declaration.folder());
        JsonNode root = declaration.root().json();
        Stream.concat(
                        Stream.of(root, root.path("judging")),
                        root.path("profiles").valueStream())
                .flatMap(part -> part.path("providers").valueStream())
                .flatMap(ArmEnvironmentVariables::keyVariables)
                .forEach(providerKeys::add);
        JsonNode named = arm.get("provider").json();
        (named.isArray() ? named.valueStream() : Stream.of(named))
                .flatMap(name -> BuiltInProvider.named(Json.text(name)).stream())
                .forEach(provider -> providerKeys.add(provider.keyVariable()));
        arm.get("passEnv").items().forEach(this::readPassed);
        arm.get("env").members().forEach(this::readDeclared);
    }

    private static Stream<String> keyVariables(JsonNode provider) {
        Stream<JsonNode> inHeaders = provider.path("headers")
                .propertyStream()
                .filter(header -> DeclaredHeaders.secretName(header.getKey()))
                .map(header -> header.getValue().path("env"));
        return Stream.concat(Stream.of(provider.path("keyEnv")), inHeaders)
                .flatMap(name -> name.stringValueOpt().stream());
    }

    private void readPassed(Node item) {
        String name = item.text("");
        String value = declaration.environment().get(name);
        if (!allowed(name, item, value)) {
            return;
        }
        if (providerKeys.contains(name)) {
            refuseKey(name, item);
        } else if (value != null) {
            passed.put(name, value);
            declaration.secrets().addPassed(value);
        }
        definition.put(name, null);
    }

    private void readDeclared(String name, Node node) {
        if (!node.present()) {
            node.problem(
                    Text.quote(name) + " has no value", "give it one, or \"\" for none; passEnv hands on your own");
        }
        String value = node.text("");
        if (!allowed(name, node, value)) {
            return;
        }
        if (Pattern.compile("\\$\\{?" + Pattern.quote(name) + "\\b")
                .matcher(value)
                .find()) {
            node.problem(
                    "$" + name + " is not expanded, since no shell reads it",
                    "write the whole value, or use passEnv: [" + name + "]");
        }
        declared.put(name, new FieldTemplate(node));
        Path folder = declaration.folder().toAbsolutePath().normalize();
        definition.put(name, value.replace(folder + "/", "./"));
    }

    private boolean allowed(String name, Node node, @Nullable String value) {
        if (!NAME.matcher(name).matches()) {
            node.problem(
                    Text.quote(name.split("=", 2)[0]) + " must be a variable's name alone",
                    "use letters, digits and _; values go in env: {NAME: value}");
        } else if (STUDYS_OWN.contains(name)) {
            node.problem(name + " is set by Study", "choose another name");
        } else if (value != null && value.contains("\0")) {
            node.problem(name + " holds a NUL character, which no program can be given", "remove it");
        } else if (value != null && holdsProviderKey(value)) {
            refuseKey(name, node);
        } else {
            return true;
        }
        return false;
    }

    private boolean holdsProviderKey(String value) {
        var keys = new SecretRedactor();
        providerKeys.forEach(name ->
                keys.add(declaration.environment().getOrDefault(name, "").strip()));
        return keys.foundIn(value);
    }

    private static void refuseKey(String name, Node node) {
        node.problem(
                name + " holds a provider's key, which never reaches a program",
                "remove it; what a program spent with that key would pass no limit of the study's");
    }

    List<FieldTemplate> templates() {
        return declared.values().stream()
                .filter(template -> !template.fields().isEmpty())
                .toList();
    }

    /** A passed variable has its name and null. */
    JsonNode definition() {
        ObjectNode variables = Json.object();
        definition.forEach(variables::put);
        return variables;
    }

    /** The variables in which to look up a program: the arm's own {@code PATH}, else its sandbox's, else the user's. */
    Map<String, String> forLookup(Map<String, String> confined) {
        FieldTemplate path = declared.get("PATH");
        return path != null && path.fields().isEmpty()
                ? Map.of("PATH", path.text(Json.object()))
                : confined.isEmpty() ? declaration.environment() : confined;
    }

    /** The whole environment of a trial's processes. What the study file says outranks what is supplied or passed. */
    Map<String, String> forTrial(
            TrialContext trial,
            ScratchFolder scratch,
            Map<String, String> supplied,
            Function<String, JsonNode> values) {
        Map<String, String> all = forProcess(scratch, supplied, values);
        all.put("STUDY_TRIAL", trial.id().toString());
        all.put("STUDY_ARM", trial.arm());
        return all;
    }

    Map<String, String> forProcess(
            ScratchFolder scratch, Map<String, String> supplied, Function<String, JsonNode> values) {
        Map<String, String> all = scratch.environment(declaration.environment());
        all.putAll(frozen);
        all.putAll(passed);
        all.putAll(supplied);
        declared.forEach((name, template) -> all.put(name, Json.text(template.render(values))));
        return all;
    }
}
