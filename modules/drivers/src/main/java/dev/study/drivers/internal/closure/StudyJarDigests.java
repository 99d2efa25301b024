package dev.study.drivers.internal.closure;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.Sha256;
import dev.study.core.internal.io.StudyVersion;
import dev.study.core.internal.plugin.Extensions;
import dev.study.core.internal.storage.ChecksumFile;
import dev.study.spi.internal.Text;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds and digests Study's own jars.
 *
 * @param modules a class from each jar, with the front door's last
 */
public record StudyJarDigests(List<Class<?>> modules) {
    public String digest() {
        return Json.digest(modules.stream().map(StudyJarDigests::digestOf).toList());
    }

    /** Study's own code by name, with the libraries that lie beside it on the class path, as the command's do. */
    public Map<String, Path> jars() {
        Map<String, Path> jars = new TreeMap<>();
        for (Class<?> member : modules) {
            location(member)
                    .ifPresent(code -> jars.put(
                            Files.isDirectory(code) ? member.getPackageName() : String.valueOf(code.getFileName()),
                            code));
        }
        Optional<Path> home = location(modules.get(modules.size() - 1)).map(Path::getParent);
        Stream.of(System.getProperty("java.class.path", "").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toAbsolutePath())
                .filter(jar -> Files.isRegularFile(jar) && home.equals(Optional.ofNullable(jar.getParent())))
                .forEach(jar -> jars.putIfAbsent(String.valueOf(jar.getFileName()), jar));
        Extensions.onClassPath().code().forEach(plugin -> jars.putIfAbsent(plugin.name(), plugin.path()));
        return jars;
    }

    /** Nothing for a class that is packed inside another program's jar. */
    public static Optional<Path> location(Class<?> member) {
        return Optional.ofNullable(member.getProtectionDomain().getCodeSource())
                .map(CodeSource::getLocation)
                .filter(url -> url.getProtocol().equals("file"))
                .map(url -> Path.of(URI.create(url.toString())));
    }

    private static String digestOf(Class<?> member) {
        Path code = location(member).orElse(null);
        if (code == null) {
            return StudyVersion.get();
        }
        try {
            return Files.isDirectory(code) ? Sha256.of(ChecksumFile.list(code, Set.of())) : Sha256.of(code);
        } catch (IOException e) {
            throw StudyException.fault("cannot read Study's own code: " + Text.reason(e));
        }
    }
}
