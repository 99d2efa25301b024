package dev.study.evaluator.internal.observe;

import dev.study.evaluator.internal.request.StepPaths;
import dev.study.process.internal.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The folders in which the steps of one check could write, so that a later step can read what they wrote. */
final class StepFolders {
    /** The root of relative paths. */
    static final String DELIVERY = "";

    /** By root, the one that was last in use first. Each service has a copy of the delivery and a data folder of its own. */
    private final Map<String, List<Path>> folders = new HashMap<>();

    /** The services' folders, by where a process sees them. */
    private final Map<Path, Path> ofServices = new TreeMap<>();

    void usedService(String id, Path data, Optional<Path> copy) {
        used(StepPaths.DATA, data);
        ofServices.put(Path.of(StepPaths.DATA), data);
        copy.ifPresent(root -> {
            used(DELIVERY, root);
            // A container's mount point cannot hold a colon.
            ofServices.put(Path.of("/services", id.replace(':', '_')), root);
        });
    }

    /** Lets a process read the copy of each service that was called, and the data folder of the last. */
    Sandbox showServicesIn(Sandbox sandbox) {
        Sandbox showing = sandbox;
        for (Map.Entry<Path, Path> folder : ofServices.entrySet()) {
            showing = showing.readLive(folder.getValue(), folder.getKey());
        }
        return showing;
    }

    void used(String root, Path folder) {
        List<Path> latestFirst = folders.computeIfAbsent(root, unused -> new ArrayList<>());
        latestFirst.remove(folder);
        latestFirst.add(0, folder);
    }

    /** Those in which a step's path may lie. */
    List<Path> holding(String path) {
        String root = List.of(StepPaths.SCRATCH, StepPaths.DATA).stream()
                .filter(each -> StepPaths.isIn(path, each))
                .findFirst()
                .orElse(DELIVERY);
        return folders.getOrDefault(root, List.of());
    }

    void clear() {
        folders.clear();
        ofServices.clear();
    }
}
