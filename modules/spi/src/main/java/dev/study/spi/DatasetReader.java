package dev.study.spi;

import java.nio.file.Path;
import java.util.function.BiConsumer;
import tools.jackson.databind.node.ObjectNode;

/** Reads the datasets whose file names end in a dot and its {@link #name()}, in any letter case. */
public interface DatasetReader extends Extension {
    /**
     * Gives each row to {@code rows}, with the line that messages should name. Study reads a file twice, and needs the
     * same rows each time. When it has enough, {@code rows} throws.
     *
     * @param dataset the study's {@code dataset}, for the keys in {@link #schema()}
     * @throws Exception to refuse the file with that message
     */
    void read(Path file, Node dataset, BiConsumer<Integer, ObjectNode> rows) throws Exception;
}
