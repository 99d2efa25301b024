package dev.study.grading.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.document.LiteralCredentialCheck;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plugin.Extensions;
import dev.study.core.result.Result;
import dev.study.grading.internal.harbor.RewardCriteria;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A rubric's keys, and the files that hold them in a result or a grading.
 *
 * @param files a rubric file's exact bytes, and keys that stood in a study file as JSON
 * @param folder where the rubric file lay, relative to the study file; empty when beside it
 */
record RubricFiles(Node keys, Map<String, byte[]> files, String folder) {
    static final List<String> KEYS = List.of(
            "version",
            "criteria",
            "score",
            "failures",
            "judges",
            "judging",
            "reader",
            "gates",
            "by",
            "key",
            Extensions.KEY,
            LiteralCredentialCheck.KEY);

    private static final String JSON = "rubric.json";
    private static final String YAML = "rubric.yaml";
    /** The keys that a study file holds beside {@code rubric: FILE}. */
    private static final String INLINE = "rubric-inline.json";
    /** No part of a grading, whose id does not depend on where its rubric lay. */
    private static final String FOLDER = "rubric-folder.json";

    /** The rubric of a study file: its own keys, and those of the file that it names. */
    static RubricFiles ofStudy(Node study) {
        return gather(RewardCriteria.withDefault(study)).withKey();
    }

    private RubricFiles withKey() {
        if (!keys.has("key")) {
            return this;
        }
        Map<String, byte[]> more = new TreeMap<>(files);
        more.put(AnswerKeyOverrides.FILE, AnswerKeyOverrides.read(keys.get("key")));
        return new RubricFiles(keys, more, folder);
    }

    private static RubricFiles gather(Node study) {
        Node named = study.get("rubric");
        Node inline = study;
        for (String key : study.members().keySet()) {
            // Beside a rubric file, the version is the study's own.
            if (!KEYS.contains(key) || !study.has(key) || (key.equals("version") && named.present())) {
                inline = inline.without(key);
            }
        }
        if (!named.present()) {
            return new RubricFiles(inline, Map.of(JSON, pretty(inline.json())), "");
        }
        Optional<Path> path = named.path();
        if (path.isEmpty() || !Files.isRegularFile(path.get())) {
            path.ifPresent(missing -> named.problem(
                    "there is no rubric file " + Text.quote(named.text("")),
                    "name a file, relative to " + study.origin().name()));
            return new RubricFiles(inline.with("rubric", named), Map.of(), "");
        }
        RubricFiles file = ofFile(path.get(), study.origin().beside(named.text("")));
        study.origin().referencedFiles().declares(path.get(), file.keys().json());
        study.origin().referencedFiles().add(path.get(), named);
        file.keys().only(KEYS);
        inline.members().forEach((key, member) -> {
            if (file.keys().has(key)) {
                member.problem(
                        Text.quote(key) + " is also in " + file.keys().origin().name(),
                        "keep it in one of the two files");
            }
        });
        Map<String, byte[]> files = new TreeMap<>(file.files());
        if (!inline.members().isEmpty()) {
            files.put(INLINE, pretty(inline.json()));
        }
        Path here = study.origin().folder().toAbsolutePath().normalize();
        String folder = here.relativize(
                        file.keys().origin().folder().toAbsolutePath().normalize())
                .toString();
        return new RubricFiles(file.keys().overlaid(inline), files, folder);
    }

    /** A file that is either a rubric or a study. */
    static RubricFiles ofEither(Path path, DocumentOrigin origin) {
        RubricFiles file = ofFile(path, origin);
        RubricFiles rubric = file.keys().has("arms") || file.keys().has("rubric")
                ? ofStudy(file.keys())
                : new RubricFiles(file.keys().only(KEYS), file.files(), "").withKey();
        LiteralCredentialCheck.refuseIn(
                rubric.keys(), rubric.keys().get(LiteralCredentialCheck.KEY).texts());
        return rubric;
    }

    private static RubricFiles ofFile(Path path, DocumentOrigin origin) {
        try (InputStream in = Files.newInputStream(path)) {
            // One reading, so that the bytes which are stored are the bytes which were understood.
            byte[] bytes = in.readNBytes(DocumentReader.MAX_BYTES + 1);
            if (bytes.length <= DocumentReader.MAX_BYTES) {
                String name = origin.name().toLowerCase(Locale.ROOT).endsWith(".json") ? JSON : YAML;
                return new RubricFiles(DocumentReader.parse(bytes, origin), Map.of(name, bytes), "");
            }
            origin.problems()
                    .add(origin.name(), 1, "the file is larger than 16 MiB", "move its answer keys into a dataset");
        } catch (IOException e) {
            origin.problems().add(origin.name(), 1, "cannot read it: " + Text.reason(e), "check the path");
        }
        throw StudyException.config(origin.problems().describe());
    }

    /** Reads back what {@link #stored()} gave. {@code source} is the folder of the study file. */
    static RubricFiles ofInputs(Path inputs, Path source, Problems problems) throws IOException {
        Path place = inputs.resolve(FOLDER);
        String folder = Files.exists(place) ? Json.text(Json.parse(Files.readAllBytes(place))) : "";
        Map<String, byte[]> files = filesIn(inputs);
        Node keys = null;
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            if (file.getKey().equals(AnswerKeyOverrides.FILE)) {
                continue;
            }
            Path base = file.getKey().equals(INLINE)
                    ? source
                    : source.resolve(folder).normalize();
            Node part = DocumentReader.parse(
                    file.getValue(),
                    new DocumentOrigin(inputs.resolve(file.getKey()).toString(), base, problems));
            keys = keys == null ? part : keys.overlaid(part);
        }
        if (keys == null) {
            throw StudyException.config(inputs + " holds no rubric; name one with --rubric FILE");
        }
        return new RubricFiles(keys, files, folder);
    }

    private static Map<String, byte[]> filesIn(Path inputs) throws IOException {
        Map<String, byte[]> files = new LinkedHashMap<>();
        for (String name : List.of(JSON, YAML, INLINE, AnswerKeyOverrides.FILE)) {
            if (Files.exists(inputs.resolve(name))) {
                files.put(name, Files.readAllBytes(inputs.resolve(name)));
            }
        }
        return files;
    }

    /** Whether a result was executed with this very rubric. */
    boolean storedIn(Path inputs) throws IOException {
        Map<String, byte[]> there = filesIn(inputs);
        return there.keySet().equals(files.keySet())
                && there.keySet().stream().allMatch(name -> Arrays.equals(there.get(name), files.get(name)));
    }

    boolean sameAs(RubricFiles other) {
        return keys.get("criteria").json().equals(other.keys.get("criteria").json())
                && keys.get("failures").json().equals(other.keys.get("failures").json())
                && Arrays.equals(files.get(AnswerKeyOverrides.FILE), other.files.get(AnswerKeyOverrides.FILE))
                && base().equals(other.base());
    }

    private Path base() {
        try {
            return keys.get("criteria").origin().folder().toRealPath();
        } catch (IOException gone) {
            return keys.get("criteria").origin().folder();
        }
    }

    Map<String, byte[]> stored() {
        Map<String, byte[]> stored = new TreeMap<>(files);
        if (!folder.isEmpty()) {
            stored.put(FOLDER, pretty(folder));
        }
        return stored;
    }

    private static byte[] pretty(Object value) {
        return Json.pretty(value).getBytes(UTF_8);
    }

    /** Of a rubric file or a study file, with problems of its own. */
    static RubricFiles ofFile(Path file) {
        return ofEither(
                file,
                new DocumentOrigin(
                        file.toString(), requireNonNull(file.toAbsolutePath().getParent()), new Problems()));
    }

    /** Of a folder of a result: its inputs, or one of its gradings. */
    static RubricFiles ofStored(Result result, Path folder) {
        try {
            return ofInputs(folder, result.source(), new Problems());
        } catch (IOException e) {
            throw StudyException.custody("cannot read the rubric in " + folder + ": " + Text.reason(e));
        }
    }
}
