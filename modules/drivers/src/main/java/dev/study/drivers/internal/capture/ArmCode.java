package dev.study.drivers.internal.capture;

import dev.study.core.internal.driver.Code;
import dev.study.process.internal.capture.Capture;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class ArmCode implements Code {
    private final Map<String, String> agent;
    private final Map<String, String> subject;
    private final Map<String, String> assets;
    private final List<Capture> named;
    private final List<Capture> all;

    ArmCode(List<Capture> roots, List<Capture> agent, List<Capture> subject, List<Capture> assets) {
        this.agent = digests(Stream.concat(roots.stream(), agent.stream()));
        this.subject = digests(subject.stream());
        this.assets = digests(assets.stream());
        named = Stream.of(agent, subject, assets).flatMap(List::stream).toList();
        all = Stream.concat(roots.stream(), named.stream()).distinct().toList();
    }

    /** Two entries that were given by their absolute paths may have one name. */
    private static Map<String, String> digests(Stream<Capture> captures) {
        return captures.distinct()
                .collect(Collectors.toMap(Capture::name, Capture::digest, String::concat, TreeMap::new));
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
    public boolean covers(String name, String digest) {
        return named.stream().anyMatch(capture -> capture.covers(name, digest));
    }

    @Override
    public Optional<String> changed() {
        for (Capture capture : all) {
            Optional<String> changed = capture.changed();
            if (changed.isPresent()) {
                return changed;
            }
        }
        return Optional.empty();
    }
}
