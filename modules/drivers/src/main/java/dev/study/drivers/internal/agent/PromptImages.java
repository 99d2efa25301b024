package dev.study.drivers.internal.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.study.core.Cause;
import dev.study.core.Failure;
import dev.study.core.Scenario;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.driver.TrialContext;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.models.chat.Message;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** An arm's {@code images}: templates that name files, each of which is captured. */
final class PromptImages {
    private static final long LARGEST = 20L << 20;

    /** How each kind of file begins. Its name often lies, and providers refuse a type that does not match. */
    private static final Map<String, Pattern> KINDS = Map.of(
            "image/png", Pattern.compile("\\x89PNG"),
            "image/jpeg", Pattern.compile("\\xFF\\xD8\\xFF"),
            "image/gif", Pattern.compile("GIF8"),
            "image/webp", Pattern.compile("(?s)RIFF....WEBP"));

    private static final int SIGNATURE = 12;

    /** A file that a template names for one goal. */
    private record ImageReference(FieldTemplate template, String path) {
        Path folder() {
            return template.source().origin().folder().toAbsolutePath().normalize();
        }

        /** The path as the fingerprint holds it, which says nothing of where the study lies. */
        String name() {
            String fixed = fixed();
            return path.startsWith(folder() + "/")
                    ? path.substring(folder().toString().length() + 1)
                    : fixed.startsWith("/") && path.startsWith(fixed) ? path.substring(fixed.length()) : path;
        }

        /** The folder that the declaration itself names. No row's value can lead out of it. */
        String fixed() {
            String text = template.source().text("");
            return text.substring(
                    0, text.lastIndexOf('/', template.fields().isEmpty() ? text.length() : text.indexOf("{{")) + 1);
        }
    }

    private record Picture(Path file, String mediaType, String digest) {}

    private final List<FieldTemplate> templates;
    private final Map<ImageReference, Picture> pictures = new ConcurrentHashMap<>();

    PromptImages(Node images) {
        if (!images.json().isString()) {
            images.texts();
        }
        templates = (images.json().isString() ? List.of(images) : images.items())
                .stream()
                        .filter(item -> item.present() && !item.json().isContainer())
                        .map(FieldTemplate::new)
                        .toList();
    }

    List<FieldTemplate> templates() {
        return templates;
    }

    JsonNode definition() {
        return Json.of(templates.stream()
                .map(template -> new ImageReference(template, template.source().text("")).name())
                .toList());
    }

    /** A field that holds a list names several files, or none. A missing one has been reported with its template. */
    private Stream<ImageReference> named(Function<String, JsonNode> values) {
        return templates.stream()
                .filter(template -> template.fields().stream()
                        .map(values)
                        .noneMatch(value -> value.isMissingNode() || value.isNull()))
                .flatMap(template -> {
                    JsonNode value = template.render(values);
                    return (value.isArray() ? value.valueStream() : Stream.of(value))
                            .map(path -> new ImageReference(template, Json.text(path)));
                });
    }

    private Stream<ImageReference> named(Scenario scenario) {
        return scenario.goals().stream()
                .flatMap(goal -> named(ModelArmConfig.values(goal, field -> RowFields.find(scenario.row(), field))));
    }

    void check(Scenario scenario) {
        named(scenario).forEach(image -> {
            try {
                capture(image);
            } catch (IOException | InvalidPathException e) {
                Node source = image.template().source();
                String why =
                        e instanceof RefusedException ? e.getMessage() : "cannot be read: " + Text.line(Text.reason(e));
                source.rowProblem(
                        e instanceof RefusedException ? requireNonNull(why) : "unreadable",
                        "the image " + Text.quote(image.path()) + " of scenario " + Text.quote(scenario.id()) + " "
                                + why,
                        "name a PNG, JPEG, GIF or WebP file of at most 20 MiB, relative to "
                                + source.origin().name());
            }
        });
    }

    private Picture capture(ImageReference image) throws IOException {
        Picture known = pictures.get(image);
        if (known != null) {
            return known;
        }
        Path file = locate(image);
        String head;
        try (InputStream in = Files.newInputStream(file)) {
            head = new String(in.readNBytes(SIGNATURE), ISO_8859_1);
        }
        String mediaType = KINDS.entrySet().stream()
                .filter(kind -> kind.getValue().matcher(head).lookingAt())
                .map(Map.Entry::getKey)
                .findAny()
                .orElseThrow(() -> new RefusedException("is no kind of picture that models take"));
        var picture = new Picture(file, mediaType, Sha256.of(file));
        Node source = image.template().source();
        source.origin().referencedFiles().add(file, source);
        pictures.put(image, picture);
        return picture;
    }

    private static Path locate(ImageReference image) throws IOException {
        Path file = image.folder().resolve(image.path()).normalize();
        Path base = image.folder().resolve(image.fixed()).normalize();
        boolean fromRow = !image.template().fields().isEmpty();
        if (fromRow
                && (!file.startsWith(base)
                        || (Files.exists(file) && !file.toRealPath().startsWith(base.toRealPath())))) {
            throw new RefusedException(
                    "is not inside " + (image.fixed().isEmpty() ? "the study's folder" : Text.quote(image.fixed())));
        }
        if (!Files.isRegularFile(file)) {
            throw new RefusedException("is not a file");
        }
        if (Files.size(file) > LARGEST) {
            throw new RefusedException("is larger than 20 MiB");
        }
        return file;
    }

    Map<String, String> captured() {
        return digests(pictures.keySet().stream());
    }

    Map<String, String> captured(Scenario scenario) {
        return templates.isEmpty() ? Map.of() : digests(named(scenario));
    }

    /** Files in two folders that were given by their absolute paths may have one name. */
    private Map<String, String> digests(Stream<ImageReference> images) {
        return images.filter(pictures::containsKey)
                .collect(Collectors.groupingBy(
                        ImageReference::name,
                        TreeMap::new,
                        Collectors.mapping(
                                image -> requireNonNull(pictures.get(image)).digest(),
                                Collectors.collectingAndThen(
                                        Collectors.toCollection(TreeSet::new), all -> String.join("", all)))));
    }

    /** The pictures that a goal names and no earlier goal did. Their paths are added to {@code shown}. */
    List<Message.Image> load(Function<String, JsonNode> values, Set<String> shown, TrialContext trial) {
        List<ImageReference> fresh =
                named(values).filter(image -> !shown.contains(image.path())).toList();
        fresh.forEach(image -> shown.add(image.path()));
        return fresh.stream().map(image -> load(image, trial)).toList();
    }

    private Message.Image load(ImageReference image, TrialContext trial) {
        try {
            Picture picture = capture(image);
            try (InputStream in = Files.newInputStream(picture.file())) {
                byte[] bytes = in.readNBytes((int) LARGEST + 1);
                if (Sha256.of(bytes).equals(picture.digest())) {
                    return new Message.Image(picture.mediaType(), bytes);
                }
            }
        } catch (IOException gone) {
            // That is a change too.
        }
        throw trial.endSeries(
                Failure.of(Cause.INFRASTRUCTURE, Text.quote(image.name()) + " changed while the study was running"));
    }

    private static final class RefusedException extends IOException {
        RefusedException(String why) {
            super(why);
        }
    }
}
