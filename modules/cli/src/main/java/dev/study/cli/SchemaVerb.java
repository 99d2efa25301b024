package dev.study.cli;

import dev.study.core.StudyException;
import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.plugin.ExtensionPoint;
import dev.study.core.internal.plugin.Extensions;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code study schema}: adds the keys of plug-ins to the study file's JSON Schema. */
@Command(description = "Print the study file's JSON Schema with the keys of some plug-ins, for an editor.")
final class SchemaVerb implements Verb {
    @Parameters(index = "0", paramLabel = "SCHEMA", description = "Study's own schemas/study.schema.json.")
    String schema = "";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "JAR", description = "The plug-ins, and their libraries.")
    List<String> jars = new ArrayList<>();

    @Override
    public int run(CommandContext terminal) {
        var origin = new DocumentOrigin(schema, terminal.path(""), new Problems());
        JsonNode own = DocumentReader.read(terminal.path(schema), origin).json();
        if (!Stream.of(ExtensionPoint.values())
                .allMatch(point ->
                        own.path("definitions").path(point.definition()).isObject())) {
            throw StudyException.config(
                    schema + " is not the schema of a study file\n  fix: name schemas/study.schema.json");
        }
        Node listed = DocumentReader.of(
                Json.of(Map.of(Extensions.KEY, jars)),
                new DocumentOrigin("arguments", origin.folder(), origin.problems()));
        terminal.out().print(Json.pretty(Extensions.of(listed).addTo(own)));
        return ExitCodes.DONE;
    }
}
