package dev.study.cli.closures;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.agents.AgentCase;
import dev.study.cli.agents.Agents;
import dev.study.cli.resume.Crash;
import dev.study.testkit.ModelServer;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What of the providers enters a fingerprint, and what is checked apart from it. */
class FingerprintTest extends AgentCase {
    private static final String UNNAMED = "arms: {a: {command: [python3, -S, agent.py]}}\nconcurrency: 1\n";

    private String fingerprint(String study) {
        project.quiz(1, study);
        return fingerprint();
    }

    private void moveBuiltIns() {
        String elsewhere = serve(ModelServer::quiz).url();
        Stream.of("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "OLLAMA_HOST")
                .forEach(variable -> project.environment.put(variable, elsewhere));
    }

    @Test
    void pricesCountOnlyUnderALimitOnMoney() {
        String study = serve(ModelServer::quiz).arm() + "prices: {lab/a: {input: 1, output: 2}}\n";
        String limited = study + "bounds: {series: {usd: 1}}";

        assertThat(fingerprint(study.replace("output: 2", "output: 3"))).isEqualTo(fingerprint(study));
        assertThat(fingerprint(limited.replace("output: 2", "output: 3"))).isNotEqualTo(fingerprint(limited));
    }

    @Test
    void theEnvironmentsAddressesCountOnlyForAProviderThatAnArmNames() {
        String unnamed = "arms: {a: {command: [cat]}}";
        String named = "arms: {a: {command: [cat], provider: openai}}";
        List<String> before = List.of(fingerprint(unnamed), fingerprint(named));

        moveBuiltIns();

        assertThat(fingerprint(unnamed)).isEqualTo(before.get(0));
        assertThat(fingerprint(named)).isNotEqualTo(before.get(1));
    }

    @Test
    void anAddressThatATrialCalledCannotChangeUnderAResumeAQualificationOrAReuse() throws IOException {
        ModelServer first = serve(ModelServer::quiz);
        project.environment.put("OPENAI_BASE_URL", first.url());
        Agents.python(project, first, "print(ask(question))");
        run(2, UNNAMED + "purpose: capacity", 0);
        Crash.after(project, "run1", "cut", 1, "attempt");
        moveBuiltIns();

        assertThat(project.study("resume", "cut").exits(64).err()).contains("it called openai at " + first.url());
        assertThat(project.run("--reuse", "run1").exits(0).spent("reused")).isZero();
        assertThat(refusal(UNNAMED + "purpose: quality\nqualification: run1", 2))
                .contains("it called openai at");

        project.environment.put("OPENAI_BASE_URL", first.url());
        project.study("resume", "cut").exits(0);
        project.run().exits(0);
    }

    private String refusal(String study, int size) {
        project.quiz(size, study);
        return project.run().exits(64).err();
    }
}
