package dev.study.grading.internal.hiddentests;

import static java.util.Objects.requireNonNullElse;

import dev.study.core.BaseFolder;
import dev.study.core.Failure;
import dev.study.core.KeptFile;
import dev.study.grading.Verdict;
import dev.study.grading.internal.assertion.Finding;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.capture.FolderListing;
import dev.study.spi.internal.Text;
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

/** Restores the files that a trial kept into a folder, for grading. */
public final class KeptFileRestorer {
    /** Build tools go by times: the workspace is oldest, then come the kept files in order, then the hidden ones. */
    private static final Instant START = Instant.parse("2000-01-01T00:00:00Z");

    private KeptFileRestorer() {}

    /** Lays the kept files, and under them their base and the rest of the {@code workspace} that they are changes to. */
    static void restore(GraderInput subject, Optional<Path> workspace, LayeredFolder overlay) throws IOException {
        BaseFolder base = subject.trial().attempt().base();
        List<KeptFile> files = subject.trial().attempt().files();
        if (base == null) {
            Set<String> deleted = lay(subject, files, workspace, overlay);
            if (workspace.isPresent()) {
                overlay.lay(workspace.get(), "", deleted, START);
            }
            return;
        }
        try (ScratchFolder scratch = ScratchFolder.create()) {
            LayeredFolder under = LayeredFolder.in(scratch.work());
            Set<String> deleted = lay(subject, base.files(), workspace, under);
            if (workspace.isPresent()) {
                under.lay(workspace.get(), "", deleted, START);
            }
            overlay.layAsWritten(scratch.work(), lay(subject, files, Optional.of(scratch.work()), overlay));
        }
    }

    /** Gives the names of those that were deleted. */
    private static Set<String> lay(
            GraderInput subject, List<KeptFile> files, Optional<Path> workspace, LayeredFolder overlay)
            throws IOException {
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
        return deleted;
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

    /** The path at which the files of a trial's base expect the working folder, if they name it. */
    static Optional<Path> originalPath(GraderInput subject) {
        return Optional.ofNullable(subject.trial().attempt().base())
                .map(BaseFolder::path)
                .map(Path::of);
    }

    /** As {@link #unlessFilesDiffer}, for a folder that was not shown at its {@link #originalPath}. */
    public static Finding unlessIncomplete(GraderInput subject, Finding finding) {
        return finding.verdict() == Verdict.UNSUCCESSFUL
                        && originalPath(subject).isPresent()
                ? Finding.unknown(
                        finding.reason() + ", but files of setup name the trial's working folder, which has moved")
                : unlessFilesDiffer(subject, finding);
    }

    /** Where the folder laid out lacks files that the trial had, a failure shows nothing. Where they differ, nor does a pass. */
    static Finding unlessFilesDiffer(GraderInput subject, Finding finding) {
        boolean failed = finding.verdict() == Verdict.UNSUCCESSFUL;
        Failure failure = subject.trial().attempt().failure();
        if (failed && failure != null && subject.arm().keepsFiles()) {
            return Finding.unknown(
                    finding.reason() + ", but the trial failed before its files were kept: " + failure.message());
        }
        return Optional.ofNullable(subject.trial().attempt().base())
                .filter(base -> finding.verdict() != Verdict.UNKNOWN)
                .map(base -> failed && base.unkeptChanged() == null ? base.unkeptAdded() : base.unkeptChanged())
                .map(name -> Finding.unknown(finding.reason() + ", but without " + Text.quote(name)
                        + " as the trial had it. Credentials, what lies outside the folder, and more than 20,000 files"
                        + " or 256 MiB from setup are not stored"))
                .orElse(finding);
    }
}
