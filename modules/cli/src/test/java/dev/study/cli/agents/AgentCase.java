package dev.study.cli.agents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.core.Evidence;
import dev.study.core.Role;
import dev.study.core.internal.io.Json;
import dev.study.core.result.Result;
import dev.study.testkit.ModelServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What the tests of the built-in agent share. */
public abstract class AgentCase extends ModelCase {
    /** The values of the first trial's evidence rows of one kind. */
    List<JsonNode> rows(String event) {
        return trials.get(0).evidence().stream()
                .filter(row -> row.event().equals(event))
                .map(Evidence::value)
                .toList();
    }

    /** Each tool's value, or its error after an exclamation mark. */
    List<String> results() {
        return rows("tool").stream()
                .map(row -> row.path("success").booleanValue()
                        ? row.required("value").stringValue()
                        : "!" + row.required("error").stringValue())
                .toList();
    }

    List<Role> roles() {
        return calls().stream().map(call -> call.admission().role()).toList();
    }

    /** The bodies of the first trial's requests. */
    List<JsonNode> requests() {
        try (Result result = project.open(lastResult())) {
            return result.exchanges(trials.get(0).id(), 1).stream()
                    .map(exchange -> Json.parse(exchange.request().bytes()))
                    .toList();
        }
    }

    public String fingerprint() {
        return project.study("check", "study.yaml")
                .exits(0)
                .json()
                .required("fingerprint")
                .stringValue();
    }

    /** The file in which a test's tools note their process ids. */
    Path pids() {
        return project.folder.resolve("pids");
    }

    void assertNoProcessLeft() throws IOException {
        assertThat(Files.readAllLines(pids())).isNotEmpty().allSatisfy(pid -> {
            // One that is dead and not yet collected has no command.
            assertThat(ProcessHandle.of(Long.parseLong(pid))
                            .flatMap(process -> process.info().command()))
                    .isEmpty();
        });
    }

    /** A reply that calls one tool, on the request's wire. */
    public static ModelServer.Answer call(ModelServer.Request request, String name, String arguments) {
        if (request.path().endsWith("/api/chat")) {
            return ModelServer.Answer.ok(json("{'message':{'tool_calls':[{'function':{'name':'%s','arguments':%s}}]},"
                            + "'done':true,'prompt_eval_count':20,'eval_count':5}\n")
                    .formatted(name, arguments));
        }
        if (request.path().endsWith("/v1/messages")) {
            return ModelServer.events(
                    json("{'type':'message_start','message':{'usage':{'input_tokens':20,'output_tokens':1}}}"),
                    json("{'type':'content_block_start','index':0,'content_block':{'type':'tool_use','id':'t1','name':'%s','input':{}}}")
                            .formatted(name),
                    json("{'type':'content_block_delta','index':0,'delta':{'type':'input_json_delta','partial_json':%s}}")
                            .formatted(Json.string(arguments)),
                    json("{'type':'message_delta','delta':{'stop_reason':'tool_use'},'usage':{'output_tokens':5}}"),
                    json("{'type':'message_stop'}"));
        }
        return ModelServer.events(
                json("{'choices':[{'index':0,'delta':{'tool_calls':[{'index':0,'id':'t1','function':{'name':'%s','arguments':%s}}]},"
                                + "'finish_reason':'tool_calls'}]}")
                        .formatted(name, Json.string(arguments)),
                json("{'choices':[],'usage':{'prompt_tokens':20,'completion_tokens':5}}"),
                "[DONE]");
    }
}
