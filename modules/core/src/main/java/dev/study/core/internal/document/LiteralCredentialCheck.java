package dev.study.core.internal.document;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.internal.io.Json;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Refuses what looks like a credential in a file that is stored as it was typed. */
public final class LiteralCredentialCheck {
    /** The key that lists the names whose values are no credentials. */
    public static final String KEY = "notSecret";

    /** The keys whose members, at any depth, are named values for a program or a server. */
    private static final Set<String> SETTINGS = Set.of("env", "environment", "settings", "options");

    /** The keys whose items are the words of a command. */
    private static final Set<String> COMMANDS = Set.of("command", "worker", "setup", "mcp", "argv", "arguments");

    /** Data under test, and what has no value or a refusal of its own. */
    private static final Set<String> SKIPPED = Set.of("scenarios", "goals", "keyEnv", "passEnv", KEY);

    /** The keys of a provider or a service that are masked, and so are never stored. */
    private static final Pattern MASKED_HEADER =
            Pattern.compile("(?i)auth|key|token|secret|password|cookie|credential");

    private static final Pattern FLAG = Pattern.compile("--?[A-Za-z][\\w.-]*");

    /** A flag, a variable, a parameter of an address, a header or a member of JSON, each with its value. */
    private static final Pattern NAMED_IN_TEXT = Pattern.compile("(?:(?<![\\w-])(--?[A-Za-z][\\w.-]*+)[= ]"
            + "|((?<![\\w.-])[A-Z][A-Z\\d_]*+|(?<=^|[?&;])[\\w.-]++)="
            + "|(?<=^|[\"'])([\\w-]++)(?::(?= )|\": ?(?=\")) ?(?:Bearer |Basic )?)"
            + "(?=[\"']?([^\\s\"'&;]{1,200}+))");

    private final Collection<String> allowed;
    private final String howToPass;

    private LiteralCredentialCheck(Collection<String> allowed, String howToPass) {
        this.allowed = allowed;
        this.howToPass = howToPass;
    }

    /** For a study or a rubric. {@code allowed} are the names under {@link #KEY}. */
    public static void refuseIn(Node document, Collection<String> allowed) {
        new LiteralCredentialCheck(
                        allowed,
                        "keep it in a variable, and hand that to a program with passEnv: [NAME],"
                                + " or to a server with headers: {Authorization: {env: NAME}}")
                .inDocument(document);
    }

    public static void refuseInManifest(Node manifest) {
        new LiteralCredentialCheck(
                        manifest.get(KEY).texts(),
                        "remove it: a sandbox has no network, and a provider's key is named with keyEnv")
                .inDocument(manifest);
    }

    private void inDocument(Node node) {
        if (node.json().isArray()) {
            node.items().forEach(this::inDocument);
        } else if (node.json().isObject()) {
            node.members().forEach((key, member) -> inMember(node, key, member));
        } else if (CredentialHeuristic.byForm(Json.text(node.json()))) {
            refuse(node.name(), node);
        }
    }

    private void inMember(Node holder, String key, Node member) {
        if (SETTINGS.contains(key) || (key.equals("body") && holder.has("url"))) {
            inSettings(member);
        } else if (COMMANDS.contains(key) && member.json().isArray()) {
            inCommand(member.items());
        } else if (key.equals("headers") && member.json().isObject()) {
            member.members().values().stream()
                    .filter(header -> !MASKED_HEADER.matcher(header.name()).find())
                    .forEach(this::inDocument);
        } else if (key.equals("url") && member.json().isString()) {
            // The keys in its query are masked too.
            inDocument(member.textOf(member.text("").split("\\?", 2)[0]));
        } else if (!SKIPPED.contains(key) || holder.name().equals("arms")) {
            inDocument(member);
        }
    }

    private void inSettings(Node node) {
        if (node.json().isArray()) {
            node.items().forEach(this::inSettings);
        } else if (node.json().isObject()) {
            node.members().values().forEach(this::inSettings);
        } else if (node.present() && !allowed.contains(node.name())) {
            inValue(node.name(), node);
        }
    }

    private void inCommand(List<Node> words) {
        String before = "";
        for (Node word : words) {
            String text = Json.text(word.json());
            if (List.of("-u", "--user").contains(before) && text.matches("[^:\\s]+:[^$\\s]*[^$\\d\\s][^$\\s]*")) {
                refuse(before, word);
            } else {
                inValue(FLAG.matcher(before).matches() ? before : word.name(), word);
            }
            before = text;
        }
    }

    private void inValue(String name, Node node) {
        String text = Json.text(node.json());
        List<String> inside = NAMED_IN_TEXT
                .matcher(text)
                .results()
                .filter(found -> CredentialHeuristic.byName(nameOf(found), found.group(4)))
                .map(LiteralCredentialCheck::nameOf)
                .toList();
        inside.forEach(found -> refuse(found, node));
        if (inside.isEmpty() && (CredentialHeuristic.byName(name, text) || CredentialHeuristic.byForm(text))) {
            refuse(name, node);
        }
    }

    private static String nameOf(MatchResult found) {
        return found.group(1) != null ? found.group(1) : requireNonNullElse(found.group(2), found.group(3));
    }

    private void refuse(String typed, Node node) {
        String name = typed.replaceFirst("^-+", "");
        if (!allowed.contains(name) && !allowed.contains(typed)) {
            node.problem(
                    Text.quote(typed) + " seems to hold a credential, which would be stored as it is typed",
                    howToPass + ". If it is none, add " + KEY + ": [" + Text.line(name) + "] at the top of the file");
        }
    }
}
