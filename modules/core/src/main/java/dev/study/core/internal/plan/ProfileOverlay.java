package dev.study.core.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lays the chosen profile over a declaration. */
public final class ProfileOverlay {
    private static final String DEFAULT = "local";
    private static final List<String> KEYS = List.of(
            "providers",
            "room",
            "bounds",
            "record",
            "roots",
            "assets",
            "agent",
            "subject",
            "settings",
            "qualification");

    private ProfileOverlay() {}

    /** The name of the profile in force: the one asked for, else {@code local} when there is one. */
    public static Optional<String> chosen(Node study, @Nullable String asked) {
        Node profiles = study.get("profiles");
        if (asked != null && !profiles.members().containsKey(asked)) {
            profiles.problem(
                    "there is no profile " + Text.quote(asked),
                    profiles.present()
                            ? Node.suggest(asked, profiles.members().keySet())
                            : "declare it under profiles, or leave out --profile");
        }
        return Optional.of(requireNonNullElse(asked, DEFAULT)).filter(profiles.members()::containsKey);
    }

    /** The study as it runs, with no profiles left in it. */
    public static Node apply(Node study, Optional<String> profile) {
        Node profiles = study.get("profiles");
        profiles.members().values().forEach(each -> each.only(KEYS));
        Node applied = study.without("profiles");
        for (String key : KEYS) {
            Node override = profile.map(name -> profiles.get(name).get(key))
                    .filter(Node::present)
                    .orElse(null);
            if (override != null) {
                applied = applied.with(key, applied.get(key).overlaid(override));
            }
        }
        return applied;
    }
}
