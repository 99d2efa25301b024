package dev.study.drivers.internal.capture;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Text;
import dev.study.process.internal.capture.Generated;
import dev.study.process.internal.capture.Listing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What {@code closure.json} says of a frozen study.
 *
 * @param closure a digest of all the other fields
 * @param study the member that declares the study
 */
public record Closure(
        int format,
        String closure,
        String name,
        String study,
        @Nullable String profile,
        @Nullable Integer limit,
        String fingerprint,
        Map<String, String> identity,
        Map<String, String> moved,
        List<Member> members) {
    static final int FORMAT = 1;
    private static final int MOST_NAMED = 20;

    /** How a folder stands to what was frozen in it. */
    public enum State {
        AS_FROZEN,
        /** Every member is as it was, and there are other files too. */
        ADDED_TO,
        BROKEN
    }

    public static State state(Path folder) {
        try {
            List<Member> members = read(folder).members();
            Set<Member> found = new HashSet<>(Member.in(folder));
            if (!found.containsAll(members)) {
                return State.BROKEN;
            }
            return found.size() == members.size() ? State.AS_FROZEN : State.ADDED_TO;
        } catch (IOException | JacksonException | StudyException unreadable) {
            return State.BROKEN;
        }
    }

    /** Reads a closure, and refuses it unless its folder holds its members and nothing else. */
    public static Closure open(Path folder) {
        Path file = folder.resolve(Generated.CLOSURE);
        try {
            Closure closure = read(folder);
            closure.requireHeldBy(folder);
            return closure;
        } catch (NoSuchFileException e) {
            throw StudyException.config(file + " does not exist\n  fix: name a folder that study freeze wrote");
        } catch (IOException | JacksonException e) {
            throw StudyException.custody("cannot read " + file + ": " + Text.line(Text.reason(e)));
        }
    }

    private static Closure read(Path folder) throws IOException {
        Path file = folder.resolve(Generated.CLOSURE);
        JsonNode document = Json.parse(Files.readAllBytes(file));
        JsonNode format = document.path("format");
        if (format.isNumber() && format.asDouble() > FORMAT) {
            throw StudyException.custody(
                    file + " has format " + format + ", and this Study reads up to " + FORMAT + ": use a newer Study");
        }
        if (!document.isObject()
                || !digest(document).equals(document.path("closure").asString(""))) {
            throw StudyException.custody(file + " was changed after the study was frozen");
        }
        return Json.MAPPER.treeToValue(document, Closure.class);
    }

    private static String digest(JsonNode document) {
        return Json.digest(((ObjectNode) document).deepCopy().without("closure"));
    }

    /** The same, with its own digest filled in. */
    Closure digested() {
        return new Closure(
                format, digest(Json.of(this)), name, study, profile, limit, fingerprint, identity, moved, members);
    }

    private void requireHeldBy(Path folder) throws IOException {
        Map<String, Member> found = new TreeMap<>();
        Member.in(folder).forEach(member -> found.put(member.path(), member));
        List<String> faults = new ArrayList<>();
        for (Member member : members) {
            Member there = found.remove(member.path());
            if (!member.equals(there)) {
                faults.add(Text.line(member.path()) + (there == null ? " is missing" : " was changed"));
            }
        }
        found.keySet().forEach(path -> faults.add(Text.line(path) + " was added"));
        if (!faults.isEmpty()) {
            throw StudyException.custody(folder + " is no longer as it was frozen:"
                    + faults.stream()
                            .limit(MOST_NAMED)
                            .map(fault -> "\n  " + fault)
                            .collect(Collectors.joining())
                    + (faults.size() > MOST_NAMED ? "\n  and " + (faults.size() - MOST_NAMED) + " more" : ""));
        }
    }

    /** Copies a closure's folders and members to a folder that does not exist, with {@code closure.json} last. */
    public static void copy(Path folder, Path to) throws IOException {
        Path from = folder.toRealPath();
        Set<String> members = read(from).members().stream().map(Member::path).collect(Collectors.toSet());
        Files.createDirectories(to);
        for (Listing.Entry entry : Listing.of(from, unused -> {})) {
            if (entry.attributes().isDirectory() || members.contains(entry.name())) {
                Files.copy(entry.path(), to.resolve(from.relativize(entry.path())), LinkOption.NOFOLLOW_LINKS);
            }
        }
        Files.copy(from.resolve(Generated.CLOSURE), to.resolve(Generated.CLOSURE));
    }

    /** The folder of the closure that holds a declaration's folder, if one does. */
    public static Optional<Path> around(Path folder) {
        return Generated.closureAround(folder);
    }

    public Layout layout(Path folder) {
        return new Layout(folder.toAbsolutePath().normalize(), study, moved);
    }
}
