package dev.study.core.internal.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.study.core.internal.io.Sha256;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Keeps each fetched file under its digest, and for each address the digest that it gave. */
final class DatasetCache {
    private final Path folder;
    private final DatasetDownloader downloader;

    DatasetCache(Map<String, String> environment, DatasetDownloader downloader) {
        String base = environment.getOrDefault("XDG_CACHE_HOME", "");
        Path caches = base.isBlank()
                ? Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".cache")
                : Path.of(base);
        this.folder = caches.resolve("study").resolve("datasets");
        this.downloader = downloader;
    }

    /** The file, whose name is its digest. It is fetched unless a sound copy is here, and may then not fit the pin. */
    Path get(URI address, Optional<String> pin) throws IOException {
        Path note = folder.resolve(Sha256.of(address.toString().getBytes(UTF_8)) + ".address");
        String known = pin.isPresent() ? pin.get() : Files.isRegularFile(note) ? Files.readString(note) : "";
        if (Sha256.isDigest(known)
                && Files.isRegularFile(folder.resolve(known))
                && Sha256.of(folder.resolve(known)).equals(known)) {
            return folder.resolve(known);
        }
        Path part = Files.createTempFile(Files.createDirectories(folder), "fetching", ".part");
        part.toFile().deleteOnExit();
        try {
            downloader.download(address, part);
            String digest = Sha256.of(part);
            Files.move(part, folder.resolve(digest), ATOMIC_MOVE);
            if (pin.map(digest::equals).orElse(true)) {
                Files.writeString(note, digest);
            }
            return folder.resolve(digest);
        } finally {
            Files.deleteIfExists(part);
        }
    }
}
