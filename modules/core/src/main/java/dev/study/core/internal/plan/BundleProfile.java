package dev.study.core.internal.plan;

import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns a bundle's profile into a single file's overrides, and applies it to the bundle's adapter. */
final class BundleProfile {
    /** The keys of {@code settings} that are also the provider's. */
    static final List<String> ENFORCED = List.of("version", "metadata", "procedure");

    private static final List<String> PATHS = List.of("roots", "assets", "agent", "subject", "qualification");

    private final Node profile;
    private final Node provider;

    /** The paths in {@code profile} start at the project's root, and {@code folder} is where its file lies. */
    BundleProfile(Node profile, Path folder) {
        this.profile = profile;
        provider = profile.get("provider").only("entry", "url", "model", "judge", "digest", "daemon");
        Node daemon = provider.get("daemon");
        Stream.concat(
                        PATHS.stream().map(profile::get),
                        Stream.of(provider.get("entry"), daemon.get("store"), daemon.get("workspace")))
                .flatMap(BundleProfile::oneOrMore)
                .forEach(path -> refuseIfFrom(folder, path));
    }

    private static Stream<Node> oneOrMore(Node node) {
        return node.json().isArray() ? node.items().stream() : Stream.of(node).filter(Node::present);
    }

    /** A path that climbs may lead somewhere from both places, and would then capture the wrong files in silence. */
    private static void refuseIfFrom(Path folder, Node node) {
        node.path().ifPresent(fromRoot -> {
            String typed = node.text("");
            Path fromFile = folder.resolve(typed).normalize();
            boolean found = Files.exists(fromRoot);
            if (Files.exists(fromFile) ? !found || typed.startsWith("..") : !found && typed.startsWith("../../../")) {
                String spelling = node.origin().folder().relativize(fromFile).toString();
                node.problem(
                        Text.quote(typed)
                                + " starts at the profile's folder, but a profile's paths start at the folder that holds studies/",
                        "write " + Text.quote(spelling.isEmpty() ? "." : spelling));
            }
        });
    }

    /** Its one provider is the study's {@code ollama}, which may be asked only for the profile's models. */
    Node overrides() {
        Node overrides = profile.without("name").without("provider");
        if (!provider.present()) {
            return overrides;
        }
        if (profile.has("providers")) {
            profile.get("providers").problem("a profile has provider or providers, not both", "remove one of them");
        }
        Node ollama =
                provider.without("model").without("judge").without("digest").with("roles", roles());
        Map<String, Node> pins = pins();
        if (!pins.isEmpty()) {
            ollama = ollama.with("pins", provider.get("digest").mappingOf(pins));
        }
        for (String key : ENFORCED) {
            ollama = ollama.with(key, profile.get("settings").get(key));
        }
        return overrides.with("providers", provider.mappingOf(Map.of("ollama", ollama)));
    }

    private Node roles() {
        Node none = provider.mappingOf(Map.of());
        Node agent = none.with("model", provider.required("model", "\"qwen3:4b\""));
        Node roles = none.with("agent", agent).with("summary", agent);
        // A judge is asked for a token or two, so its cap is the usual end of its reply.
        Node judge = none.with("model", provider.get("judge")).with("onLength", provider.textOf("grade"));
        return provider.has("judge") ? roles.with("judge", judge) : roles;
    }

    private Map<String, Node> pins() {
        Node digests = provider.get("digest").only("model", "judge");
        Map<String, Node> pins = new LinkedHashMap<>();
        for (String role : List.of("model", "judge")) {
            if (provider.has(role) && digests.has(role)) {
                Node other = pins.put(provider.get(role).text(""), digests.get(role));
                if (other != null && !other.json().equals(digests.get(role).json())) {
                    digests.problem("one model has two digests", "make them the same");
                }
            } else if (digests.has(role) || (provider.has(role) && role.equals("judge"))) {
                provider.problem(role + " and digest." + role + " go together", "give both, or neither");
            }
        }
        return pins;
    }

    /** The arm that an adapter is under this profile. A program is told its models, and calls their provider. */
    Node arm(Node adapter) {
        Node arm = adapter;
        for (String key : List.of("agent", "subject")) {
            // An arm's own would stand in place of the profile's.
            if (adapter.has(key) && profile.has(key)) {
                List<Node> both = Stream.of(profile, adapter)
                        .flatMap(part -> oneOrMore(part.get(key)))
                        .toList();
                arm = arm.with(key, adapter.get(key).listOf(both));
            }
        }
        adapter.get("model").text().ifPresent(model -> {
            String name = model.strip().split("/", 2)[0];
            if (provider.present()
                    ? !name.equals("ollama")
                    : !profile.get("providers").has(name)) {
                adapter.get("model")
                        .problem(
                                Text.quote(model) + " is not a model of the profile, and a bundle may ask no other",
                                "declare its provider in the profile");
            }
        });
        if (!provider.present() || Stream.of("command", "worker", "java").noneMatch(adapter::has)) {
            return arm;
        }
        Node models = provider.mappingOf(Map.of())
                .with("STUDY_MODEL", provider.get("model"))
                .with("STUDY_JUDGE", provider.get("judge"));
        return arm.with("env", adapter.has("env") ? models.overlaid(adapter.get("env")) : models)
                .with("provider", adapter.has("provider") ? adapter.get("provider") : provider.textOf("ollama"));
    }
}
