package dev.study.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs a small study against a server of its own, so that the launcher can archive the classes which a run loads. */
public final class JvmStartupWarmup {
    private static final String REPLY = "data: {\"choices\":[{\"delta\":{\"content\":\"4\"}}]}\n\ndata: [DONE]\n\n";
    private static final String STUDY = """
            dataset: questions.csv
            input: "{{question}}"
            providers: {own: {wire: openai, url: "http://127.0.0.1:%d"}}
            arms: {model: {model: own/any}, program: {command: [cat]}}
            criteria: [{id: right, assertion: {contains: "{{answer}}"}}, {id: sum, assertion: {number: "4", extract: "(.+)"}}]
            """;

    private JvmStartupWarmup() {}

    /** It works in the current folder. */
    public static void main(String[] arguments) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(REPLY.getBytes(UTF_8));
            }
        });
        server.start();
        Path folder = Path.of("");
        var terminal =
                new CommandContext(folder, System.getenv(), System.out, System.err, false, InterruptHandler::route);
        Cli.run(terminal, "init");
        Files.writeString(
                folder.resolve("study.yaml"),
                STUDY.formatted(server.getAddress().getPort()));
        if (Cli.run(terminal, "run", "--out", "result") + Cli.run(terminal, "report", "result") != ExitCodes.DONE) {
            System.exit(ExitCodes.FAILED);
        }
        Main.main(new String[] {"run", "--format", "json"});
    }
}
