package dev.study.cli;

import java.util.Locale;
import picocli.CommandLine.Option;

/** The {@code --format} option of a verb that prints text by default, and JSON on request. */
final class OutputFormatOption {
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
