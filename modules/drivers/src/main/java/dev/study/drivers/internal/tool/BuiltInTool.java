package dev.study.drivers.internal.tool;

import dev.study.core.internal.io.Json;
import dev.study.models.chat.Chat;
import dev.study.spi.internal.Text;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The tools that an arm gets by their names alone. Both act through the trial's shell. */
enum BuiltInTool {
    BASH(
            "Run a bash command, and get what it prints. Each call starts in the working folder, with fresh variables."
                    + " A process started with & keeps running; send its output to a file.",
            """
            {"type": "object", "required": ["command"], "properties": {"command": {"type": "string"}}}"""),
    EDIT("Replace the one occurrence of old in a text file with new. Without old, write new as the whole file.", """
            {"type": "object", "required": ["path", "new"],
             "properties": {"path": {"type": "string"}, "old": {"type": "string"}, "new": {"type": "string"}}}""");

    static final Duration USUAL_TIMEOUT = Duration.ofMinutes(2);

    private static final String EDITING = """
            LC_ALL=C
            refuse() { echo "$1"; exit 1; }
            if [ -z "$old" ]; then
                mkdir -p -- "$(dirname -- "$path")" || exit
                text=$new
            else
                [ -f "$path" ] && [ -r "$path" ] || refuse 'there is no such file to read'
                [ "$(wc -c <"$path")" -le 4194304 ] || refuse 'the file is larger than 4 MiB'
                ! IFS= read -r -d '' text <"$path" || refuse 'the file is not text'
                [[ $text == *"$old"* ]] || refuse 'old is not in the file'
                [[ $text != *"$old"*"$old"* ]] || refuse 'old occurs more than once; include more of the text around it'
                text=${text/"$old"/"$new"}
            fi
            printf %s "$text" >"$path" && echo Done.
            """;

    private final String description;
    private final String parameters;

    BuiltInTool(String description, String parameters) {
        this.description = description;
        this.parameters = parameters;
    }

    static Optional<BuiltInTool> named(String name) {
        return Stream.of(values())
                .filter(tool -> tool.toString().equalsIgnoreCase(name))
                .findFirst();
    }

    Chat.Tool offer() {
        return new Chat.Tool(toString(), description, Json.parse(parameters));
    }

    RunnableTool in(TrialShell shell, Duration timeout) {
        return (arguments, room) -> {
            for (String name : offer().parameters().path("properties").propertyNames()) {
                boolean absent = name.equals("old") && !arguments.hasNonNull(name);
                if (!absent && !arguments.path(name).isString()) {
                    return ToolOutcome.error("the argument " + Text.quote(name) + " must be text");
                }
            }
            TrialShell.Result result = shell.run(script(arguments), timeout);
            if (result.problem().isEmpty()) {
                return new ToolOutcome(result.output().replaceFirst("\\n\\z", ""), true);
            }
            boolean explained = this == EDIT && !result.output().isEmpty();
            return ToolOutcome.error(((explained ? "" : result.problem() + "\n") + result.output()).stripTrailing());
        };
    }

    private String script(ObjectNode arguments) {
        if (this == BASH) {
            return arguments.path("command").asString("");
        }
        return Stream.of("path", "old", "new")
                        .map(name -> name + "="
                                + TrialShell.quote(
                                        arguments.path(name).stringValueOpt().orElse("")) + "\n")
                        .collect(Collectors.joining())
                + EDITING;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
