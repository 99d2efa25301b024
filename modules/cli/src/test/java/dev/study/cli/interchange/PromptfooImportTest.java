package dev.study.cli.interchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.cli.Project.Ran;
import dev.study.testkit.ModelServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PromptfooImportTest extends ModelCase {
    private Ran imported(String config) {
        project.write("promptfooconfig.yaml", config);
        return project.study("import", "promptfoo", "promptfooconfig.yaml");
    }

    private static List<String> listed(Ran ran, String key) {
        return ran.json().path(key).valueStream().map(JsonNode::asString).toList();
    }

    /** The counts are those of promptfoo 0.121.20 on the same files. */
    @Test
    void theSameTestsPassAsInPromptfoo() throws IOException {
        for (String name : List.of("promptfooconfig.yaml", "more.csv")) {
            try (var in = getClass().getResourceAsStream("/interchange/" + name)) {
                Files.copy(in, project.folder.resolve(name));
            }
        }

        assertThat(listed(
                        project.study("import", "promptfoo", "promptfooconfig.yaml")
                                .exits(0),
                        "notCarried"))
                .isEmpty();

        Ran report = run(0);
        assertThat(report.counts("echo bare")).containsExactly(16, 9, 0);
        assertThat(report.counts("echo polite")).containsExactly(8, 17, 0);
    }

    @Test
    void aModelIsAskedWhatPromptfooWouldAskAndNoKeyIsCopied() {
        ModelServer server = serve(request -> ModelServer.say(request, "Bonjour"));
        project.write(
                "chat.json",
                json("[{'role':'system','content':'Use {{language}}'},{'role':'user','content':'{{input}}'}]"));

        Ran ran = imported("""
                prompts: [file://chat.json]
                env: {OTHER_API_KEY: sk-from-env-123456}
                providers:
                  - id: openai:chat:small
                    config: {apiBaseUrl: "%s/v1", apiKey: sk-typed-123456, max_tokens: 70, seed: 3, tools: []}
                  - https://user:sk-in-url-123456@service.invalid/ask
                tests:
                  - vars: {language: French, input: 'Say "hi"', note: sk-typed-123456}
                    assert: [{type: icontains, value: bonjour}]
                """.formatted(server.url())).exits(0);

        assertThat(ran.out()).contains("config.apiKey", "config.tools", "env.OTHER_API_KEY", "https");
        assertThat(run(0).counts("openai:chat:small")).containsExactly(1, 0, 0);
        assertThat(ran.out() + project.stored("study.yaml") + project.stored("tests.jsonl"))
                .doesNotContain("123456");
        JsonNode body = server.requests.get(0).body();
        assertThat(body.path("messages")
                        .valueStream()
                        .map(message -> message.path("content").asString()))
                .containsExactly("Use French", "Say \"hi\"");
        assertThat(body.toString()).contains("\"temperature\":0", "\"seed\":3", "tokens\":70");
    }

    @Test
    void whatIsNotCarriedOverIsNamedAndNeverPassesForAPass() {
        Ran ran = imported("""
                prompts: ["{{q}}", "{{q | upper}}", "file://make.py:prompt"]
                providers: [echo, "python:agent.py"]
                redteam: {}
                tests:
                  - {vars: {q: a}, assert: [{type: equals, value: a}, {type: python, value: "False"}]}
                  - {vars: {q: b}, assert: [{type: regex, value: "(?=b)"}]}
                  - {vars: {q: c}, threshold: 0.5, assert: [{type: contains, value: z}]}
                  - {vars: {q: d}, options: {prefix: "So "}}
                  - {vars: {q: e}, assert: [{type: llm-rubric, value: Polite}, {type: llm-rubric, value: Short}]}
                  - {vars: {q: f}, assert: [{type: equals, value: z}, {type: python, value: "True"}]}
                """).exits(0);

        assertThat(String.join("\n", listed(ran, "notCarried")))
                .contains(
                        "redteam",
                        "Nunjucks",
                        "make.py",
                        "python:agent.py",
                        "python (test 1, test 6)",
                        "regex",
                        "threshold")
                .contains("a whole test, for options.prefix (test 4)");
        assertThat(project.stored("study.yaml")).contains("#   the assertion python");
        assertThat(run(0).counts("echo")).containsExactly(0, 1, 4);
    }

    @Test
    void codeAndFormulasInVariablesAndAPlaceholderForAKeyStayAsWritten() {
        project.write("v.yaml", "q: root");
        project.write("tests/v.yaml", "q: beside");
        project.write("tests/more.yaml", "- {vars: v.yaml, assert: [{type: equals, value: beside}]}");

        Ran ran = imported("""
                prompts: ["{{q}}"]
                providers: [{id: echo, config: {apiKey: placeholder}}]
                tests:
                  - {vars: {q: '${#a[@]} x^{{a+b}}'}, assert: [{type: contains, value: '#a[@]'}]}
                  - {vars: {q: Add a placeholder}, assert: [{type: regex, value: 'place.older'}]}
                  - {vars: {a: x, q: '{{a | upper}}'}}
                  - file://tests/more.yaml
                """).exits(0);

        assertThat(listed(ran, "notCarried")).anyMatch(line -> line.contains("Nunjucks") && line.contains("(test 3)"));
        assertThat(run(0).counts("echo")).containsExactly(3, 0, 0);
    }

    @Test
    void aCapLeavesRoomForThinkingAndOnlyAReasoningModelIsGivenAnEffort() {
        Ran ran = imported("""
                prompts: [Hi]
                providers:
                  - {id: "anthropic:messages:m", config: {thinking: {type: enabled, budget_tokens: 16000}}}
                  - {id: "openai:chat:plain", config: {reasoning_effort: low}}
                  - {id: "openai:chat:o3", config: {reasoning_effort: high}}
                """).exits(0);

        assertThat(listed(ran, "notCarried")).singleElement().asString().contains("reasoning_effort", "provider 2");
        assertThat(project.stored("study.yaml")).contains("17024", "high").doesNotContain("\"low\"", ": low");
    }

    @Test
    void bareWordsThatPromptfooReadsAsOtherValuesAreListedByLine() {
        project.write("more.yaml", "\uFEFF- vars: {q: 2026-01-31}\r\n");

        Ran ran = imported("""
                prompts: ["{{q}}"]
                providers: [echo]
                tests:
                  - vars: {q: True}
                  - vars: {q: 007}
                  - vars: {q: "007", a: 'True', b: true, c: -1.5e3, d: no, e: 1.2.3}
                  - file://more.yaml
                """).exits(0);

        assertThat(listed(ran, "different"))
                .filteredOn(line -> line.startsWith("a bare word"))
                .singleElement()
                .asString()
                .endsWith("(promptfooconfig.yaml:4, promptfooconfig.yaml:5, more.yaml:1)");
    }

    @Test
    void aStudyWithNoProviderLeftStillPassesItsCheck() {
        Ran ran = imported("{prompts: [Hello], providers: [\"exec: ./agent --key 123456\"]}")
                .exits(0);

        assertThat(ran.out()).contains("replace this arm").doesNotContain("123456");
        project.study("check", "study.yaml").exits(0);
    }

    @Test
    void builtInProvidersKeepTheirModelsNames() {
        project.environment.putAll(Map.of("OPENAI_API_KEY", "none", "ANTHROPIC_API_KEY", "none"));
        imported("""
                prompts: ["A {{x}}", "B"]
                providers: [openai:gpt-5, anthropic:messages:claude-x, {"ollama:chat:qwen3:1.7b": {config: {stop: END}}}, echo]
                evaluateOptions: {repeat: 3}
                """).exits(0);

        assertThat(project.stored("study.yaml"))
                .contains("openai/gpt-5", "anthropic/claude-x", "ollama/qwen3:1.7b", "repetitions: 3");
        project.study("check", "study.yaml").exits(0);
    }

    @Test
    void otherBuiltInProvidersAreCarriedOverAndClaudeGetsNoTemperatureThatItWouldRefuse() {
        imported("""
                prompts: [Hi]
                providers:
                  - groq:openai/gpt-oss-120b
                  - togetherai:chat:Qwen/Qwen3.5-9B
                  - bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0
                  - {id: "azure:chat:mine", config: {apiHost: lab.invalid, apiKeyEnvar: LAB_KEY}}
                  - {id: "google:gemini-2.5-flash", config: {topP: 0.5, maxOutputTokens: 99}}
                  - {id: "vertex:gemini-2.5-flash", config: {projectId: lab}}
                  - anthropic:claude-sonnet-5
                  - {id: "anthropic:claude-haiku-4-5", config: {top_p: 0.9}}
                """).exits(0);

        String study = project.stored("study.yaml");
        assertThat(study)
                .contains(
                        "groq/openai/gpt-oss-120b",
                        "together/Qwen/Qwen3.5-9B",
                        "gemini/gemini-2.5-flash",
                        "vertex-lab/google/gemini-2.5-flash",
                        "bedrock-anthropic/anthropic.claude-haiku-4-5",
                        "https://lab.invalid/openai/v1");
        assertThat(study.substring(study.indexOf("anthropic/claude-sonnet-5"))).doesNotContain("temperature");
        project.study("check", "study.yaml").exits(0);
    }

    @Test
    void inlineJavaScriptIsRunWhenTheStudyIsGraded() {
        imported("""
                prompts: ["{{q}}"]
                providers: [echo]
                tests:
                  - {vars: {q: abc}, assert: [{type: javascript, value: "const n = output.length; n === 3"}]}
                  - {vars: {q: abc}, assert: [{type: not-javascript, value: "output !== context.vars.q"}]}
                  - {vars: {q: abc}, assert: [{type: javascript, value: "1 / output.length", threshold: 0.5}]}
                  - {vars: {q: abc}, assert: [{type: javascript, value: "const pass = true;\\nreturn {pass};"}]}
                  - {vars: {q: abc}, assert: [{type: javascript, value: "output.missing()"}]}
                """).exits(0);

        assertThat(run(0).counts("echo")).containsExactly(3, 1, 1);
    }

    @Test
    void testsMayBeSavedWithSemicolonsAndEmptyRows() {
        project.write("t.csv", "\uFEFFsep=;\r\nq;__expected\r\na, b;a, b\r\n \r\nc;d\r\n;\r\n");

        imported("{prompts: ['{{q}}'], providers: [echo], tests: 'file://t.csv'}")
                .exits(0);

        assertThat(run(0).counts("echo")).containsExactly(1, 1, 0);
    }

    @Test
    void tooManyCombinationsAreRefusedAndLeaveNothingBehind() {
        String ten = "[a, b, c, d, e, f, g, h, i, j]";
        String vars = "{a: X, b: X, c: X, d: X, e: X, f: X}".replace("X", ten);

        assertThat(imported("{prompts: [Hi], providers: [echo], tests: [{}, {vars: " + vars + "}]}")
                        .exits(64)
                        .err())
                .contains("100,000 tests");
        assertThat(project.folder.resolve("tests.jsonl")).doesNotExist();
    }

    @Test
    void anImpossibleFileNameOrWeightDoesNotEndTheImport() {
        Ran ran = imported("""
                prompts: ["{{q}}"]
                providers: [echo]
                tests:
                  - "file://a\\0.csv"
                  - {vars: {q: a}, assert: [{type: equals, value: a, weight: 1e999}]}
                """).exits(0);

        assertThat(listed(ran, "notCarried")).anyMatch(line -> line.contains("no file's name"));
    }

    @Test
    void aVariableThatNoTestSetsIsNamed() {
        project.write("t.csv", "City,__expected\nOslo,Oslo\n");

        Ran ran = imported("{prompts: ['{{city}}'], providers: [echo], tests: 'file://t.csv'}");

        assertThat(listed(ran.exits(0), "different")).contains("a variable that no test sets is empty (city)");
    }

    @Test
    void nothingIsOverwritten() {
        Path mine = project.write("tests.jsonl", "mine");

        assertThat(imported("{prompts: [Hi], providers: [echo]}").exits(64).err())
                .contains("tests.jsonl already exists");
        assertThat(mine).hasContent("mine");
        assertThat(project.folder.resolve("study.yaml")).doesNotExist();
        project.study("import", "promptfoo", "promptfooconfig.yaml", "--out", "new")
                .exits(0);
        project.study("check", "new/study.yaml").exits(0);
    }

    @Test
    void whatCannotBecomeAStudyIsRefusedWithItsCause() {
        assertThat(imported("arms: {}").exits(64).err()).contains("not a promptfoo configuration");
        assertThat(imported("{providers: [echo], tests: \"file://gone.csv\"}")
                        .exits(64)
                        .err())
                .contains("gone.csv");
        assertThat(imported("{providers: [echo], tests: [{$ref: \"#/tests\"}]}")
                        .exits(64)
                        .err())
                .contains("circle");
    }
}
