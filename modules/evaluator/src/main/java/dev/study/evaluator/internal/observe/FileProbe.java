package dev.study.evaluator.internal.observe;

import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.evaluator.internal.delivery.DeliverySnapshot;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.ProbeResult;
import dev.study.evaluator.internal.request.StepPaths;
import dev.study.evaluator.internal.request.Upload;
import dev.study.process.internal.capture.FolderListing;
import dev.study.process.internal.capture.UntrustedFolder;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers requests on the channels {@code file} and {@code files}. They read the delivery as it was handed in until a
 * step of the check has run a program, and from then on what the programs have left.
 */
final class FileProbe implements Upload.FileSource {
    private static final int LARGEST = 8 << 20;
    private static final int LARGEST_UPLOAD = 32 << 20;
    private static final int MOST_LISTED = 500_000;

    /** A file or folder, by its real path. */
    private record Found(UntrustedFolder folder, Path path) {}

    private final DeliverySnapshot artifact;
    private final StepFolders folders;

    FileProbe(DeliverySnapshot artifact, StepFolders folders) {
        this.artifact = artifact;
        this.folders = folders;
    }

    ProbeResult read(ObservationRequest.ReadFile request) throws IOException, ObservationRefusedException {
        ObjectNode conditions = Json.object().put("workspace", handedIn() ? "as-handed-in" : "as-programs-left-it");
        if (request.path() != null) {
            return ProbeResult.of(read(request.path(), request.recursive(), LARGEST), conditions);
        }
        ObjectNode content = Json.object().put("exists", true);
        ArrayNode files = content.putArray("files");
        int room = LARGEST;
        for (String path : request.paths()) {
            ObjectNode file = read(path, request.recursive(), room);
            files.add(file);
            room = Math.max(0, room - file.path("content").asString("").length());
            if (!file.path("exists").asBoolean()) {
                content.put("exists", false).put("path", path);
            }
        }
        return ProbeResult.of(content, conditions);
    }

    private boolean handedIn() {
        return folders.holding(StepFolders.DELIVERY).isEmpty();
    }

    private ObjectNode read(String path, boolean recursive, int room) throws IOException, ObservationRefusedException {
        Optional<Found> found = find(path);
        ObjectNode content = Json.object().put("path", path).put("exists", found.isPresent());
        if (found.isEmpty()) {
            if (artifact.leftOut(path)) {
                throw invalid(Text.quote(path) + " was left out of the delivery, so nothing is known of it");
            }
            return content;
        }
        Optional<DeliverySnapshot.Member> member = artifact.member(path);
        List<String> written = new ArrayList<>();
        if (Files.isDirectory(found.get().path())) {
            List<String> names = new ArrayList<>();
            list(found.get().folder(), found.get().path(), path.isEmpty() ? "" : path + "/", recursive, names);
            content.put("kind", "folder")
                    .put(
                            "content",
                            names.stream().map(name -> Text.line(name) + "\n").collect(Collectors.joining()));
            names.stream()
                    .filter(name -> artifact.member(name.replaceFirst("/$", "")).isEmpty())
                    .forEach(written::add);
        } else {
            byte[] bytes = bytes(path, found.get(), room);
            content.put("kind", member.map(each -> each.kind().toString()).orElse("file"));
            ProbeResult.putText(content, "content", bytes);
            if (member.filter(each -> each.sha256() == null || each.sha256().equals(Sha256.of(bytes)))
                    .isEmpty()) {
                written.add(path);
            }
        }
        // A judge must not take what a probe or a build wrote for a part of the delivery.
        return written.isEmpty() ? content : content.set("notHandedIn", Json.of(written));
    }

    private Optional<Found> find(String path) throws IOException {
        List<Path> roots = handedIn() && !path.startsWith("/") ? List.of(artifact.root()) : folders.holding(path);
        for (Path root : roots) {
            Path real = root.toRealPath();
            Optional<Path> target = FolderListing.targetWithin(real.resolve(StepPaths.belowRoot(path)), real)
                    .filter(each -> Files.isDirectory(each) || Files.isRegularFile(each));
            if (target.isPresent()) {
                return Optional.of(new Found(new UntrustedFolder(real), target.get()));
            }
        }
        return Optional.empty();
    }

    private static void list(UntrustedFolder root, Path folder, String prefix, boolean recursive, List<String> names)
            throws IOException, ObservationRefusedException {
        for (String name : root.names(folder).stream().sorted().toList()) {
            names.add(prefix + name);
            if (names.size() > MOST_LISTED) {
                throw invalid(
                        "the listing has more than " + Text.count(MOST_LISTED, "line") + "; list a smaller folder");
            }
            if (recursive && name.endsWith("/")) {
                list(root, folder.resolve(name), prefix + name, true, names);
            }
        }
    }

    @Override
    public byte[] bytes(String path) throws IOException, ObservationRefusedException {
        Found file = find(path)
                .filter(found -> !Files.isDirectory(found.path()))
                .orElseThrow(() -> invalid("there is no file " + Text.quote(path) + " to send"));
        return bytes(path, file, LARGEST_UPLOAD);
    }

    private static byte[] bytes(String path, Found file, int most) throws ObservationRefusedException {
        byte[] bytes;
        try {
            bytes = file.folder().read(file.path(), most + 1);
        } catch (IOException e) {
            throw invalid(Text.quote(path) + " cannot be read; look into it with a process");
        }
        if (bytes.length > most) {
            throw invalid("with " + Text.quote(path) + " the request is larger than " + (Math.max(most, LARGEST) >> 20)
                    + " MiB, and a fact is whole; look into it with a process");
        }
        return bytes;
    }

    private static ObservationRefusedException invalid(String message) {
        return new ObservationRefusedException(ObservationRefusedException.Code.INVALID, message);
    }
}
