package dev.study.cli.agents;

import dev.study.core.internal.io.Json;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** An MCP server on the official SDK, which tests run as a child of a trial. */
final class NotebookServer {
    private static final JacksonMcpJsonMapper MAPPER = new JacksonMcpJsonMapper(JsonMapper.shared());

    private interface Work {
        String answer(Map<String, Object> arguments) throws IOException, InterruptedException;
    }

    private NotebookServer() {}

    /** The words that start it, as a study writes them. It adds its id, and those of its children, to {@code pids}. */
    static String command(Path pids) {
        return Json.string(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                NotebookServer.class.getName(),
                "--pids=" + pids));
    }

    public static void main(String[] words) throws IOException, InterruptedException {
        Path pids = Path.of(words[0].substring("--pids=".length()));
        long child = new ProcessBuilder("sleep", "600").start().pid();
        Files.writeString(pids, ProcessHandle.current().pid() + "\n" + child + "\n");
        System.out.println("a banner, which is no message");
        McpServer.sync(new StdioServerTransportProvider(MAPPER))
                .tools(
                        tool("write", "{\"text\":{\"type\":\"string\"}}", arguments -> {
                            Files.writeString(Path.of("note.txt"), (String) arguments.get("text"));
                            return "written";
                        }),
                        tool("read", "{}", arguments -> Files.readString(Path.of("note.txt"))),
                        tool("erase", "{}", arguments -> "" + Files.deleteIfExists(Path.of("note.txt"))),
                        tool(
                                "variables",
                                "{}",
                                arguments -> System.getenv().keySet().toString()),
                        tool("flood", "{}", arguments -> "x".repeat(5 << 20)),
                        tool("hang", "{}", arguments -> {
                            Thread.sleep(600_000);
                            return "";
                        }),
                        tool("die", "{}", arguments -> {
                            Runtime.getRuntime().halt(3);
                            return "";
                        }))
                .build();
        Thread.currentThread().join();
    }

    private static SyncToolSpecification tool(String name, String properties, Work work) {
        String schema = "{\"type\":\"object\",\"properties\":" + properties + "}";
        return new SyncToolSpecification(
                McpSchema.Tool.builder(name, MAPPER, schema)
                        .description("Does " + name)
                        .build(),
                (exchange, request) -> {
                    var result = McpSchema.CallToolResult.builder();
                    try {
                        return result.addTextContent(work.answer(request.arguments()))
                                .build();
                    } catch (IOException | InterruptedException e) {
                        return result.addTextContent("cannot " + name)
                                .isError(true)
                                .build();
                    }
                });
    }
}
