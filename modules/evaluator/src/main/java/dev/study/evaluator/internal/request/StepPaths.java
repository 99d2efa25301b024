package dev.study.evaluator.internal.request;

import dev.study.process.internal.services.ServiceValueReader;
import dev.study.spi.Node;
import java.util.List;

/** Reads the paths in a step. Each is relative to the delivery, or starts with one of the folders named here. */
public final class StepPaths {
    /** What the processes of a check share. */
    public static final String SCRATCH = "/tmp";

    /** A service's data folder. */
    public static final String DATA = "/data";

    private StepPaths() {}

    static String file(Node path) {
        return read(path, List.of(SCRATCH, DATA));
    }

    static String workingFolder(Node path) {
        return read(path, List.of(SCRATCH));
    }

    private static String read(Node path, List<String> roots) {
        if (path.path().isEmpty()) {
            return "";
        }
        String typed = path.text("");
        String place = "the delivery or " + String.join(" or ", roots);
        for (String root : roots) {
            if (isIn(typed, root)) {
                String below = ServiceValueReader.inside(path.textOf("." + typed.substring(root.length())), place);
                return below.isEmpty() ? root : root + "/" + below;
            }
        }
        return ServiceValueReader.inside(path, place);
    }

    public static boolean isIn(String path, String root) {
        return path.equals(root) || path.startsWith(root + "/");
    }

    /** The part of a path that follows its root, or all of a relative one. */
    public static String belowRoot(String path) {
        return path.replaceFirst("^/[^/]*/?", "");
    }
}
