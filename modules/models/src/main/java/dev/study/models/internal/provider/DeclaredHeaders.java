package dev.study.models.internal.provider;

import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * HTTP headers that a study declares. A value is text, or {@code {env: NAME, prefix: "Bearer "}} to read it from the
 * environment.
 *
 * @param definition the headers for a fingerprint, without any secret
 * @param unset the variables that are named and not set, which only a live run needs
 */
public record DeclaredHeaders(Map<String, String> values, Map<String, String> definition, List<String> unset) {
    private static final Pattern NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern VALUE = Pattern.compile("[\\t\\x20-\\x7e]*");
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i)auth|key|token|secret|password|cookie|credential|signature");
    private static final Set<String> THE_TRANSPORTS =
            Set.of("host", "content-length", "transfer-encoding", "accept-encoding", "connection");

    public static DeclaredHeaders read(Node headers, StudyDeclaration declaration) {
        Map<String, String> values = new LinkedHashMap<>();
        Map<String, String> definition = new TreeMap<>();
        List<String> unset = new ArrayList<>();
        headers.members().forEach((typed, header) -> {
            String name = typed.toLowerCase(Locale.ROOT);
            if (!settable(name)) {
                header.problem(Text.quote(typed) + " is not a header that a study can set", "remove it");
            }
            boolean fromEnvironment = header.json().isObject();
            String value = fromEnvironment
                    ? fromEnvironment(header, declaration, unset)
                    : header.text("").strip();
            if (!sendable(value)) {
                header.problem(
                        "the value of header " + Text.quote(typed) + " is not plain ASCII on one line",
                        "remove the other characters");
            }
            boolean secret = fromEnvironment || secretName(name);
            if (secret) {
                declaration.secrets().add(withoutScheme(value));
            }
            values.put(name, value);
            definition.put(name, secret ? SecretRedactor.MASK : value);
        });
        return new DeclaredHeaders(values, definition, unset);
    }

    private static String fromEnvironment(Node header, StudyDeclaration declaration, List<String> unset) {
        String variable =
                header.only("env", "prefix").required("env", "MY_TOKEN").text("");
        String value = declaration.environment().getOrDefault(variable, "").strip();
        if (value.isEmpty()) {
            unset.add(variable);
            return "";
        }
        declaration.secrets().add(value);
        return header.get("prefix").text("") + value;
    }

    /** The key in a header's value, without a word such as {@code Bearer} before it. */
    public static String withoutScheme(String value) {
        return value.replaceFirst("(?i)^(bearer|basic|token)\\s+", "");
    }

    /** Whether a name in lower case is a header's, and not one that the transport sets. */
    public static boolean settable(String name) {
        return NAME.matcher(name).matches() && !THE_TRANSPORTS.contains(name);
    }

    /** Whether a value can stand in a header as it is. */
    public static boolean sendable(String value) {
        return VALUE.matcher(value).matches();
    }

    /** Whether a header or query parameter of this name is likely to hold a key. */
    public static boolean secretName(String name) {
        return SECRET_NAME.matcher(name).find();
    }

    @Override
    public String toString() {
        return definition.toString();
    }
}
