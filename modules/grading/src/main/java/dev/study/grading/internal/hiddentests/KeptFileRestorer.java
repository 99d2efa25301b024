package dev.study.grading.internal.hiddentests;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.Evidence;
import dev.study.core.Failure;
import dev.study.core.KeptFile;
import dev.study.grading.Verdict;
import dev.study.grading.internal.assertion.Finding;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.process.internal.capture.FolderListing;
import dev.study.spi.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Restores the files that a trial kept into a folder, for grading. */
public final class KeptFileRestorer {
    /** Build tools go by times: the workspace is oldest, then come the kept files in order, then the hidden ones. */
    private static final Instant START = Instant.parse("2000-01-01T00:00:00Z");

    private KeptFileRestorer() {}

    /** Lays the kept files, and under them the rest of the {@code workspace} that they are changes to. */
    static void restore(GraderInput subject, Optional<Path> workspace, OverlayFolder overlay) throws IOException {
        List<KeptFile> files = subject.trial().attempt().files();
        Map<String, String> blobs = new HashMap<>();
        files.stream().filter(file -> file.blob() != null).forEach(file -> blobs.put(file.path(), file.blob()));
        Set<String> deleted = new HashSet<>();
        for (int i = 0; i < files.size(); i++) {
            KeptFile file = files.get(i);
            if (file.folder()) {
                overlay.folder(file.path());
            } else if (file.link().isPresent()) {
                overlay.linkToFolder(file.path(), file.link().get());
            } else if (file.blob() == null) {
                deleted.add(file.path());
            } else if (workspace.isEmpty() || !stillALink(file, workspace.get(), blobs)) {
                overlay.file(
                        subject.store().blobs().apply(file.blob()),
                        file.path(),
                        requireNonNullElse(file.executable(), false),
                        START.plusSeconds(requireNonNullElse(file.order(), i - files.size())));
            }
        }
        if (workspace.isPresent()) {
            overlay.lay(workspace.get(), "", deleted, START);
        }
    }

    /** A link is kept as the file that it leads to, so it reads as edited when only that file was. */
    private static boolean stillALink(KeptFile file, Path workspace, Map<String, String> blobs) {
        Path link = workspace.resolve(file.path());
        return Files.isSymbolicLink(link)
                && FolderListing.targetWithin(link, workspace)
                        .map(target -> blobs.get(workspace.relativize(target).toString()))
                        .filter(blob -> blob.equals(file.blob()))
                        .isPresent();
    }

    /** Where the folder laid out lacks files that the trial had, a failure shows nothing. Where they differ, nor does a pass. */
    public static Finding unlessIncomplete(GraderInput subject, Finding finding) {
        boolean failed = finding.verdict() == Verdict.UNSUCCESSFUL;
        Failure failure = subject.trial().attempt().failure();
        if (failed && failure != null && subject.arm().keepsFiles()) {
            return Finding.unknown(
                    finding.reason() + ", but the trial failed before its files were kept: " + failure.message());
        }
        return subject.trial().evidence().stream()
                .filter(row -> row.event().equals("unkeptSetup") && finding.verdict() != Verdict.UNKNOWN)
                .map(Evidence::value)
                .map(first -> first.path(failed && !first.has("changed") ? "added" : "changed"))
                .filter(JsonNode::isString)
                .findFirst()
                .map(name -> Finding.unknown(finding.reason() + ", but without what setup did to "
                        + Text.quote(name.asString())
                        + "; do that in the workspace instead, or write keep: [\"**\"]"))
                .orElse(finding);
    }

    /** Whether some arm's {@code keep} could take a module of this name. All arms are judged alike. */
    static boolean couldHold(GraderInput subject, String module) {
        return subject.store().arms().stream()
                .anyMatch(arm -> arm.keepsChanges()
                        || arm.keep().stream()
                                .anyMatch(glob -> glob.contains(module) || !glob.matches("[\\w/.-]+\\.\\w+")));
    }
}
