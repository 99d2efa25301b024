package dev.study.cli;

import java.util.Locale;
import picocli.CommandLine.Option;

/** The option of a verb that prints for people unless it is asked for JSON. */
final class PlainOrJson {
    enum Format {
        TEXT,
        JSON;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
    Format format = Format.TEXT;

    boolean json() {
        return format == Format.JSON;
    }
}
