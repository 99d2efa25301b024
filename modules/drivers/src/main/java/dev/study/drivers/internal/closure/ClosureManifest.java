package dev.study.drivers.internal.closure;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Manifest;
import dev.study.core.result.Until;
import dev.study.process.internal.capture.FolderListing;
import dev.study.process.internal.capture.GeneratedFiles;
import dev.study.spi.internal.Text;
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
 * The contents of {@code closure.json}, which describes a closure: a folder that holds a frozen study and all its
 * files.
 *
 * @param closure a digest of all the other fields
 * @param study the member that declares the study
 */
public record ClosureManifest(
        int format,
        String closure,
        String name,
        String study,
        @Nullable String profile,
        @Nullable Integer limit,
        @JsonInclude(JsonInclude.Include.NON_NULL) Manifest.@Nullable Selection selection,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Until until,
        String fingerprint,
        Map<String, String> identity,
        Map<String, String> moved,
        List<ClosureEntry> members) {
    static final int FORMAT = 1;
    private static final int MOST_NAMED = 20;

    /** How a folder compares with what was frozen in it. */
    public enum State {
        AS_FROZEN,
        /** Every member is as it was, and there are other files too. */
        ADDED_TO,
        BROKEN
    }

    public static State state(Path folder) {
        try {
            List<ClosureEntry> members = read(folder).members();
            Set<ClosureEntry> found = new HashSet<>(ClosureEntry.in(folder));
            if (!found.containsAll(members)) {
                return State.BROKEN;
            }
            return found.size() == members.size() ? State.AS_FROZEN : State.ADDED_TO;
        } catch (IOException | JacksonException | StudyException unreadable) {
            return State.BROKEN;
        }
    }

    /** Reads a closure, and refuses it unless its folder holds its members and nothing else. */
    public static ClosureManifest open(Path folder) {
        Path file = folder.resolve(GeneratedFiles.CLOSURE);
        try {
            ClosureManifest closure = read(folder);
            closure.requireHeldBy(folder);
            return closure;
        } catch (NoSuchFileException e) {
            throw StudyException.config(file + " does not exist\n  fix: name a folder that study freeze wrote");
        } catch (IOException | JacksonException e) {
            throw StudyException.custody("cannot read " + file + ": " + Text.line(Text.reason(e)));
        }
    }

    private static ClosureManifest read(Path folder) throws IOException {
        Path file = folder.resolve(GeneratedFiles.CLOSURE);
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
        return Json.MAPPER.treeToValue(document, ClosureManifest.class);
    }

    private static String digest(JsonNode document) {
        return Json.digest(((ObjectNode) document).deepCopy().without("closure"));
    }

    /** The same, with its own digest filled in. */
    ClosureManifest digested() {
        return new ClosureManifest(
                format,
                digest(Json.of(this)),
                name,
                study,
                profile,
                limit,
                selection,
                until,
                fingerprint,
                identity,
                moved,
                members);
    }

    private void requireHeldBy(Path folder) throws IOException {
        Map<String, ClosureEntry> found = new TreeMap<>();
        ClosureEntry.in(folder).forEach(member -> found.put(member.path(), member));
        List<String> faults = new ArrayList<>();
        for (ClosureEntry member : members) {
            ClosureEntry there = found.remove(member.path());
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
        Set<String> members =
                read(from).members().stream().map(ClosureEntry::path).collect(Collectors.toSet());
        Files.createDirectories(to);
        for (FolderListing.Entry entry : FolderListing.of(from, unused -> {})) {
            if (entry.attributes().isDirectory() || members.contains(entry.name())) {
                Files.copy(entry.path(), to.resolve(from.relativize(entry.path())), LinkOption.NOFOLLOW_LINKS);
            }
        }
        Files.copy(from.resolve(GeneratedFiles.CLOSURE), to.resolve(GeneratedFiles.CLOSURE));
    }

    /** The folder of the closure that holds a declaration's folder, if one does. */
    public static Optional<Path> around(Path folder) {
        return GeneratedFiles.closureAround(folder);
    }

    public ClosureLayout layout(Path folder) {
        return new ClosureLayout(folder.toAbsolutePath().normalize(), study, moved);
    }
}
