package dev.study.cli.providers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.ModelCase;
import dev.study.testkit.ModelServer;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Prompts in files, conversations and few-shot examples. */
class PromptTest extends ModelCase {
    private ModelServer server;

    @BeforeEach
    void startServer() {
        server = serve(request -> ModelServer.say(request, "A0"));
    }

    private String arm(String keys) {
        return server.provider("openai", "") + "arms: {a: {model: lab/a" + keys + "}}\n";
    }

    private List<String> lastSent() {
        return server.requests
                .get(server.requests.size() - 1)
                .body()
                .get("messages")
                .valueStream()
                .map(turn ->
                        turn.get("role").asString() + " " + turn.get("content").asString())
                .toList();
    }

    private String fingerprint() {
        return project.study("check", "study.yaml")
                .exits(0)
                .json()
                .get("fingerprint")
                .asString();
    }

    @Test
    void examplesAreAskedAsTheScenarioIsAndEveryFileIsCaptured() {
        project.write("system.md", "\uFEFFBe\r\nbrief.\r\n");
        project.write("ask.md", "Say: {{input}}\n");
        project.write("shots.csv", "q,a\nX,1\nY,2\nZ,3\n");

        run(
                1,
                arm(
                        ", system: {file: system.md}, prompt: {file: ask.md}, examples: {file: shots.csv, output: '{{a}}', count: 2}"),
                0);

        assertThat(lastSent())
                .containsExactly(
                        "system Be\nbrief.",
                        "user Say: X",
                        "assistant 1",
                        "user Say: Y",
                        "assistant 2",
                        "user Say: Q0");
        project.study("freeze", "study.yaml", "--to", "frozen").exits(0);
        String before = fingerprint();
        project.write("shots.csv", "q,a\nX,1\nY,4\n");
        String between = fingerprint();
        project.write("system.md", "Be kind.");
        assertThat(List.of(before, between, fingerprint())).doesNotHaveDuplicates();
    }

    @Test
    void messagesOpenTheConversationAndALaterGoalGetsOnlyTheLast() {
        project.write("chat.yaml", """
                - {role: system, content: S}
                - {role: user, content: U}
                - {role: assistant, content: A}
                - {role: user, content: "Now {{input}}"}
                """);

        run(1, arm(", system: Own, messages: chat.yaml") + "goals: [{id: g, input: '{{q}}'}, {id: h, input: more}]", 0);

        assertThat(lastSent())
                .containsExactly(
                        "system Own\n\nS", "user U", "assistant A", "user Now Q0", "assistant A0", "user Now more");
    }

    @Test
    void anInputThatIsAConversationIsSentAsOne() {
        String turns = "input: [{role: user, content: [{type: text, text: U}]}, {role: assistant, content: A}";

        run(1, arm("") + turns + ", {role: user, content: '{{q}}'}]", 0);

        assertThat(lastSent()).containsExactly("user U", "assistant A", "user Q0");
        assertThat(refusal(arm("") + turns + "]")).contains("scenario \"1\" does not end in a turn of the user's");
    }

    @Test
    void mistakesAreRefusedBeforeAnyCall() {
        project.write("shots.csv", "q,a\nX,1\nQ0 ,2\n");
        String examples = ", examples: {file: shots.csv, output: '{{a}}'";

        assertThat(refusal(arm(examples + "}"))).contains("example 2 is also scenario \"1\"");
        assertThat(refusal(arm(examples + ", input: 'Q: {{q}}'}"))).contains("example 2 is also scenario");
        assertThat(refusal(arm(examples + ", input: '{{x}}'}"))).contains("example 1 has no field \"x\"");
        assertThat(refusal(arm(examples + ", count: 3}"))).contains("only 2 examples");
        assertThat(refusal(arm(", system: {file: gone.md}"))).contains("gone.md:1: the file does not exist");
        assertThat(refusal(arm(", messages: [{role: tool, content: '{{q}}'}]"))).contains("has the role \"tool\"");
        assertThat(server.requests).isEmpty();
    }
}
