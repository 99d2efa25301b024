package dev.study.drivers.internal.closure;

import dev.study.core.internal.driver.ArmFileDigests;
import dev.study.process.internal.capture.FileTreeSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The captured files of one arm's agent, subject and assets: their digests, and whether any has changed since. */
final class CapturedArmCode implements ArmFileDigests {
    private final Map<String, String> agent;
    private final Map<String, String> subject;
    private final Map<String, String> assets;
    private final Map<String, String> provider;
    private final List<FileTreeSnapshot> named;
    private final List<FileTreeSnapshot> all;

    CapturedArmCode(
            List<FileTreeSnapshot> roots,
            List<FileTreeSnapshot> agent,
            List<FileTreeSnapshot> subject,
            List<FileTreeSnapshot> assets,
            List<FileTreeSnapshot> provider) {
        this.provider = digests(provider.stream());
        this.agent = digests(Stream.concat(roots.stream(), agent.stream()));
        this.subject = digests(subject.stream());
        this.assets = digests(assets.stream());
        named = Stream.of(agent, subject, assets, provider)
                .flatMap(List::stream)
                .toList();
        all = Stream.concat(roots.stream(), named.stream()).distinct().toList();
    }

    /** Two entries that were given by their absolute paths may have one name. */
    private static Map<String, String> digests(Stream<FileTreeSnapshot> captures) {
        return captures.distinct()
                .collect(Collectors.toMap(
                        FileTreeSnapshot::name, FileTreeSnapshot::digest, String::concat, TreeMap::new));
    }

    @Override
    public Map<String, String> agent() {
        return agent;
    }

    @Override
    public Map<String, String> subject() {
        return subject;
    }

    @Override
    public Map<String, String> assets() {
        return assets;
    }

    @Override
    public Map<String, String> provider() {
        return provider;
    }

    @Override
    public boolean covers(String name, String digest) {
        return named.stream().anyMatch(capture -> capture.covers(name, digest));
    }

    @Override
    public Optional<String> changed() {
        for (FileTreeSnapshot capture : all) {
            Optional<String> changed = capture.changed();
            if (changed.isPresent()) {
                return changed;
            }
        }
        return Optional.empty();
    }
}
