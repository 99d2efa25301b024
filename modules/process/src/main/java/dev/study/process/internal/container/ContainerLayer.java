package dev.study.process.internal.container;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.process.internal.ChildProcess;
import dev.study.process.internal.LaunchSpec;
import dev.study.process.internal.environment.Environment;
import dev.study.spi.internal.Text;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/**
 * Writes some of a container's files as a layer, and lays one over another container. A layer is a tar in gzip, where an
 * empty {@code .wh.NAME} deletes {@code NAME} first. It is never unpacked on the host.
 *
 * <p>The container's own tar reads the files, since an engine gives a layer only with the whole image.
 */
public final class ContainerLayer implements AutoCloseable {
    private static final String WHITEOUT = ".wh.";
    private static final int HEADER_BYTES = 512;

    private final TarArchiveOutputStream out;
    private final long mostBytes;
    private long bytes;

    private interface EntryFilter {
        boolean keeps(TarArchiveEntry entry) throws IOException;
    }

    /** {@code mostBytes} bounds its size before compression. A method that would pass it throws. */
    public ContainerLayer(Path file, long mostBytes) throws IOException {
        this.mostBytes = mostBytes;
        var quick = new GzipParameters();
        quick.setCompressionLevel(Deflater.BEST_SPEED);
        quick.setBufferSize(1 << 16);
        out = new TarArchiveOutputStream(new GzipCompressorOutputStream(Files.newOutputStream(file), quick), "UTF-8");
        out.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        out.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
    }

    public long bytes() {
        return bytes;
    }

    /** Adds all that differs from the image. A deleted folder may have been made again, so each path is asked for. */
    public void addChanges(Container container, ContainerChanges changes) throws IOException {
        if (!changes.exact()) {
            throw new IOException("a file's name has a line break, or is not UTF-8");
        }
        for (Map.Entry<String, String> change : changes.paths().entrySet()) {
            if (change.getValue().equals("deleted")) {
                delete(Path.of(change.getKey()));
            }
        }
        add(container, List.of("--no-recursion"), changes.paths().keySet(), entry -> true);
    }

    /**
     * Adds a file or folder, if it is there, to replace the one at its path. The agent may have replaced tar, so only
     * what lies within that path is taken, and no link that leaves it.
     */
    public void addTree(Container container, Path top, List<String> exclude) throws IOException {
        List<String> options = new ArrayList<>(List.of("--hard-dereference"));
        exclude.forEach(pattern -> options.add("--exclude=" + pattern));
        add(container, options, List.of(top.toString()), entry -> {
            Path path = Path.of("/").resolve(entry.getName()).normalize();
            boolean plain = entry.isSymbolicLink()
                    ? !path.equals(top) && leadsDown(Path.of(entry.getLinkName()))
                    : !entry.isLink() && !entry.isFIFO() && !entry.isBlockDevice() && !entry.isCharacterDevice();
            if (!plain || !path.startsWith(top)) {
                return false;
            }
            if (path.equals(top)) {
                delete(top);
            }
            entry.setMode((entry.getMode() & 0777) | (entry.isDirectory() ? 0777 : 0444));
            return true;
        });
    }

    private static boolean leadsDown(Path link) {
        return !link.isAbsolute() && !("/" + link + "/").contains("/../");
    }

    private void delete(Path path) throws IOException {
        var entry = new TarArchiveEntry(
                path.resolveSibling(WHITEOUT + path.getFileName()).toString());
        entry.setModTime(0);
        put(entry, InputStream.nullInputStream());
    }

    private void put(TarArchiveEntry entry, InputStream content) throws IOException {
        if (entry.getSize() > mostBytes - bytes - HEADER_BYTES) {
            throw new IOException("the files pass the limit of " + Text.count(mostBytes, "byte"));
        }
        bytes += HEADER_BYTES + entry.getSize();
        out.putArchiveEntry(entry);
        content.transferTo(out);
        out.closeArchiveEntry();
    }

    private void add(Container container, List<String> options, Collection<String> paths, EntryFilter filter)
            throws IOException {
        List<String> argv = new ArrayList<>(List.of("tar", "-cf", "-", "--numeric-owner", "--ignore-failed-read"));
        argv.addAll(options);
        argv.addAll(List.of("--null", "-T", "-"));
        try (Environment.Program program =
                        container.as(Container.ROOT).prepareToRun(new LaunchSpec(argv, Path.of("/"), Map.of()));
                ChildProcess tar = program.start()) {
            var late = CompletableFuture.runAsync(
                    tar::stopSoon,
                    CompletableFuture.delayedExecutor(ContainerEngine.TRANSFER_TIME.toMillis(), TimeUnit.MILLISECONDS));
            try {
                feed(tar, separated(paths));
                var in = new TarArchiveInputStream(new BufferedInputStream(tar.stdout(), 1 << 16), "UTF-8");
                for (TarArchiveEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                    if (!isWhiteout(entry) && filter.keeps(entry)) {
                        put(entry, in);
                    }
                }
                tar.discardStdout();
                int exit =
                        tar.await(container.engine().patience()).orElseThrow(() -> new IOException("tar did not end"));
                program.ended(exit, tar.stderr());
                // Status 1 says that a file changed while it was read.
                if (exit > 1 || (exit == 1 && in.getBytesRead() == 0)) {
                    throw new IOException("the container's tar failed: " + Text.line(Text.shorten(tar.stderr(), 300)));
                }
            } catch (IllegalArgumentException e) {
                throw new IOException("the container's tar gave a name that is no path", e);
            } finally {
                late.cancel(false);
            }
        }
    }

    private static void feed(ChildProcess process, byte[] input) {
        var writer = new Thread(
                () -> {
                    try (OutputStream stdin = process.stdin()) {
                        stdin.write(input);
                    } catch (IOException ended) {
                        // Its status tells.
                    }
                },
                "study-layer");
        writer.setDaemon(true);
        writer.start();
    }

    private static byte[] separated(Collection<String> paths) {
        var joined = new StringBuilder();
        paths.forEach(path -> joined.append(path).append('\0'));
        return joined.toString().getBytes(UTF_8);
    }

    private static boolean isWhiteout(TarArchiveEntry entry) {
        return ("/" + entry.getName()).contains("/" + WHITEOUT);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    /** A layer's bytes before compression. */
    public static InputStream unpacked(Path layer) throws IOException {
        return new GZIPInputStream(Files.newInputStream(layer), 1 << 16);
    }

    public static void apply(Path layer, Container container) throws IOException {
        List<String> deleted = new ArrayList<>();
        try (var in = new TarArchiveInputStream(unpacked(layer), "UTF-8")) {
            for (TarArchiveEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                if (isWhiteout(entry)) {
                    deleted.add(("/" + entry.getName()).replace("/" + WHITEOUT, "/"));
                }
            }
        }
        container.copyIn(layer, Path.of("/.study-layer"));
        container.runAsRoot(
                "xargs -0 rm -rf -- && tar -xzpf /.study-layer --numeric-owner --exclude='.wh.*' && rm /.study-layer",
                separated(deleted),
                ContainerEngine.TRANSFER_TIME);
    }
}
