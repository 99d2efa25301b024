package dev.study.cli.arms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.core.internal.io.Json;
import dev.study.testkit.ModelServer;
import dev.study.testkit.NeedsSandbox;
import dev.study.testkit.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is passed to a program is never stored, and what is typed always is. */
@Slow
class VariablesTest {
    private static final String SORTS = "command: [sh, -c, 'case $SORT_KEY in rel*) echo A0;; *) echo no;; esac']";

    private final Project project;

    VariablesTest(@TempDir Path folder) {
        project = new Project(folder);
    }

    @Test
    void noPassedValueIsStoredWhateverItsNameOrForm() {
        project.environment.putAll(Map.of(
                "GITHUB_PAT", "ghp_madeup0123456789",
                "WORDS", "madeup \"horse\" staple",
                "DATABASE_URL", "postgres://app:madeup-pw-42@db.invalid/x",
                "PEM", "first-madeup-line\nsecond-madeup-line\n",
                "PIN", "zq7w"));
        project.write("a.sh", """
                env >&2; env | grep -v PIN > log
                echo "$PEM" | tail -n 2; echo "$DATABASE_URL" | cut -d: -f3 | cut -d@ -f1
                [ "$STUDY_ARM" = a ]
                """);
        String arm = "{command: [sh, a.sh], passEnv: [GITHUB_PAT, WORDS, DATABASE_URL, PEM, PIN], keep: changes}";
        project.quiz(1, "arms: {a: " + arm + ", crashes: " + arm + "}");

        Project.Ran ran = project.run("--out", "out");

        assertThat(ran.counts("a")).containsExactly(0, 0, 1);
        assertThat(project.stored("out") + ran.out() + ran.err())
                .contains("PIN=[redacted]")
                .doesNotContain("madeup", "zq7w");
    }

    @Test
    void aShortPassedValueStaysInAnOutputAndIsMaskedInAToolsAndAGradersErrors() {
        project.environment.putAll(Map.of("PIN", "zq7w", "WORD", "A0-"));
        project.quiz(1, """
                arms:
                  says: {command: [sh, -c, 'echo $WORD'], passEnv: [WORD]}
                  tool:
                    passEnv: [PIN]
                    tools: [{name: t, command: [sh, -c, 'echo $PIN >&2; exit 1']}]
                    script: [{toolCalls: [{name: t}]}, sorry]
                criteria:
                  - {id: right, assertion: {regex: A0.}}
                  - {id: own, assertion: {any: [{regex: A0.}, {command: [sh, -c, 'echo $PIN >&2; exit 1'], passEnv: [PIN]}]}}""");

        Project.Ran ran = project.run("--out", "out");

        assertThat(ran.counts("says").subList(1, 3)).containsOnly(0);
        assertThat(ran.counts("tool").subList(0, 2)).containsOnly(0);
        assertThat(project.stored("out")).doesNotContain("zq7w");
    }

    @Test
    void aJudgeIsNotAskedAboutAMaskedOutput() {
        try (var judge = new ModelServer(ModelServer::quiz)) {
            project.environment.putAll(Map.of("CITY", "Amsterdam", "OPENAI_BASE_URL", judge.url() + "/v1"));
            project.quiz(1, """
                    arms: {a: {command: [sh, -c, 'echo $CITY'], passEnv: [CITY]}}
                    judges: [{model: openai/judge}]
                    criteria: [{id: c, assertion: {semantic: Does it name a city?}}]""");

            assertThat(project.run("--out", "out").counts("a")).containsExactly(0, 0, 1);
            assertThat(project.stored("out")).contains("was masked in this trial");
            assertThat(judge.requests).isEmpty();
        }
    }

    @Test
    void aPassedValueThatIsAWordOfStudysOwnLeavesTheResultReadable() {
        project.environment.put("TEAM", "infrastructure");
        project.quiz(1, "arms: {a: {command: [cat], setup: ['false'], passEnv: [TEAM]}}");

        assertThat(project.run("--out", "out").counts("a")).containsExactly(0, 0, 1);
        project.study("verify", "out").exits(0);
    }

    @Test
    void aSettingIsStoredAndComparedWhateverItsName() {
        project.quiz(1, "arms: {a: {" + SORTS + ", env: {SORT_KEY: relevance}}}");
        assertThat(project.run("--out", "old").counts("a")).containsExactly(1, 0, 0);
        project.quiz(1, "arms: {a: {" + SORTS + ", env: {SORT_KEY: criteria}}}");

        assertThat(project.run("--reuse", "old", "--out", "new").counts("a")).containsExactly(0, 1, 0);
        project.study("grade", "new").exits(0);
        assertThat(project.stored("new")).doesNotContain("[redacted]");
    }

    @Test
    void aChangedPassedValueKeepsTheFingerprintAndIsReplayedButNotReusedOrQualified() throws IOException {
        String arms = "arms: {a: {" + SORTS + ", passEnv: [SORT_KEY]}}";
        project.quiz(1, "purpose: capacity\n" + arms);
        project.environment.put("SORT_KEY", "relevance");
        project.run("--out", "old").exits(0);
        project.run("--reuse", "old", "--out", "same").exits(0);
        assertThat(project.stored("same")).contains("\"reused\":{");
        assertThat(manifest("same", "/host/unstored/a/SORT_KEY"))
                .isNotEqualTo(manifest("old", "/host/unstored/a/SORT_KEY"));

        project.environment.put("SORT_KEY", "timestamp");

        assertThat(project.run("--reuse", "old", "--out", "new").counts("a")).containsExactly(0, 1, 0);
        assertThat(manifest("new", "/fingerprint")).isEqualTo(manifest("old", "/fingerprint"));
        project.run("--replay", "old").exits(0);
        project.quiz(1, "purpose: quality\nqualification: old\n" + arms);
        assertThat(project.run().exits(64).err()).contains("another value of SORT_KEY");
    }

    private String manifest(String result, String pointer) throws IOException {
        return Json.parse(Files.readAllBytes(project.folder.resolve(result + "/manifest.json")))
                .at(pointer)
                .stringValue();
    }

    @Test
    void aResultIsResumedOnlyWithThePassedValuesThatItBeganWith() throws IOException {
        project.quiz(1, "arms: {a: {" + SORTS + ", passEnv: [SORT_KEY]}}");
        project.environment.put("SORT_KEY", "relevance");
        project.study("execute", "study.yaml", "--out", "out").exits(0);
        Files.delete(project.folder.resolve("out/seal.json"));

        project.environment.remove("SORT_KEY");
        assertThat(project.study("resume", "out").exits(64).err()).contains("another value of SORT_KEY");
        project.environment.put("SORT_KEY", "relevance");
        project.study("resume", "out").exits(0);
    }

    @Test
    void aServiceWhoseMaskedHeaderChangedIsNotReused() {
        try (var service = new ModelServer(request -> new ModelServer.Answer(200, Map.of(), "A0"))) {
            String arms = "arms: {a: {http: {url: '" + service.url() + "', headers: {X-Sort-Key: %s}}}}";
            project.quiz(1, arms.formatted("relevance"));
            project.run("--out", "old").exits(0);
            project.run("--reuse", "old").exits(0);
            assertThat(service.requests).hasSize(1);

            project.quiz(1, arms.formatted("timestamp"));
            project.run("--reuse", "old").exits(0);

            assertThat(service.requests).hasSize(2);
        }
    }

    @Test
    void aStudyThatHoldsAPassedValueIsRefusedAndNotCorrupted() {
        project.environment.put("SORT_KEY", "criteria");
        project.quiz(1, "arms: {a: {command: [cat], passEnv: [SORT_KEY]}}");

        assertThat(project.run().exits(64).err()).contains("holds the value of SORT_KEY", "under env");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            api-key      | arms: {a: {command: [echo, --api-key, madeup]}}
            token        | arms: {a: {command: [echo, --token=madeup]}}
            password     | arms: {a: {command: [cat], setup: [sh, -c, 'login --password "madeup"']}}
            DB_PASS      | arms: {a: {command: [sh, -c, 'DB_PASS=madeup run']}}
            X-Api-Key    | arms: {a: {command: [echo, -H, 'X-Api-Key: madeup']}}
            u            | arms: {a: {command: [echo, -u, 'me:madeup']}}
            DATABASE_URL | arms: {a: {command: [cat], env: {DATABASE_URL: 'postgres://app:madeup@db.invalid/x'}}}
            SEARCH_KEY   | arms: {a: {command: [cat], env: {SEARCH_KEY: madeup-42}}}
            GH           | arms: {a: {command: [cat], env: {GH: ghp_madeup0123456789}}}
            api_key      | arms: {a: {http: {url: 'http://127.0.0.1:1', body: {q: '{{input}}', auth: {api_key: madeup}}}}}
            api-key      | arms: {a: {script: [x], tools: [{mcp: [echo, --api-key, madeup]}]}}
            clientSecret | `arms: {a: {worker: [cat]}}\\nprofiles: {ci: {settings: {clientSecret: madeup}}}`
            HF_TOKEN     | `arms: {a: {recorded: x}}\\ncriteria: [{id: c, assertion: {command: [cat], env: {HF_TOKEN: madeup}}}]`
            """)
    void whatLooksLikeACredentialIsRefusedUntilItIsSaidToBeNone(String name, String typed) {
        String study = typed.replace("\\n", "\n");
        project.quiz(1, study);
        assertThat(project.study("check", "study.yaml").exits(64).err())
                .contains("study.yaml:", "passEnv", "notSecret: [" + name + "]")
                .doesNotContain("madeup");

        project.quiz(1, study + "\nnotSecret: [" + name + "]");
        project.study("check", "study.yaml").exits(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "command: [cat], env: {SORT_KEY: created_at, MAX_TOKENS: 4096, TOKEN_FILE: t.txt, OPENAI_API_KEY: dummy}",
                "command: [sh, -c, 'run --api-key \"$SEARCH_KEY\" --key name -H \"Authorization: Bearer $T\"']",
                "command: [echo, --token, '{{q}}', --max-tokens, 100000000, 'postgres://app:$PW@db.invalid/x']",
                "command: [cat], env: {OPENAI_BASE_URL: '{{gateway}}/v1'}"
            })
    void ordinarySettingsAreNotRefused(String arm) {
        project.quiz(1, "arms: {a: {" + arm + "}}");

        project.study("check", "study.yaml").exits(0);
    }

    @Test
    void aCredentialInAManifestOrInALaterRubricIsRefused() {
        project.write("SPEC.md", "It works.");
        project.write("delivery/a.txt", "");
        project.write("manifest.yaml", """
                artifact: delivery
                targets: [{id: spec, path: SPEC.md}]
                runtime: {environment: {API_TOKEN: madeup}}
                """);
        assertThat(project.study("evaluate", "manifest.yaml", "e").exits(64).err())
                .contains("notSecret: [API_TOKEN]");

        project.quiz(1, "arms: {a: {recorded: x}}");
        project.run("--out", "out").exits(0);
        project.write("rubric.yaml", "criteria: [{id: c, assertion: {command: [echo, --api-key, madeup]}}]");
        assertThat(project.study("grade", "out", "--rubric", "rubric.yaml")
                        .exits(64)
                        .err())
                .contains("notSecret: [api-key]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "env: {OPENAI_BASE_URL: 'http://127.0.0.1:1/v1'}",
                "env: {OLLAMA_API_BASE: '{{q}}'}",
                "passEnv: [ANTHROPIC_BASE_URL]"
            })
    void anArmCannotBePointedPastTheGateway(String variables) {
        project.quiz(1, "arms: {a: {command: [cat], " + variables + "}}");

        assertThat(project.run().exits(64).err()).contains("past the gateway", "providers:");
    }

    @Test
    void norCanItsCommandPointItThere() {
        project.quiz(1, "arms: {a: {command: [env, 'OPENAI_BASE_URL=http://127.0.0.1:1/v1', cat]}}");
        assertThat(project.study("check").exits(64).err()).contains("past the gateway");

        project.quiz(1, "arms: {a: {command: [sh, -c, 'OPENAI_API_BASE=$OPENAI_BASE_URL cat']}}");
        project.study("check").exits(0);
    }

    @Test
    @ExtendWith(NeedsSandbox.class)
    void optOutsReachArmsToolsAndGradersButNoOptInDoes() {
        project.environment.putAll(
                Map.of("DO_NOT_TRACK", "1", "ANONYMIZED_TELEMETRY", "False", "LANGSMITH_TRACING", "true"));
        String told = "[ \"$DO_NOT_TRACK$ANONYMIZED_TELEMETRY$LANGSMITH_TRACING\" = 1False ]";
        project.write("a.sh", told + " && echo A0");
        project.write("g.sh", told + " && echo '{\"verdict\": \"achieved\"}'");
        project.quiz(1, """
                arms:
                  plain: {command: [sh, a.sh]}
                  confined: {command: [sh, a.sh], sandbox: true}
                  tool: {tools: [{name: t, command: [sh, a.sh]}], script: [{toolCalls: [{name: t}]}, "{{tools.t}}"]}
                criteria: [{id: c, assertion: {all: [{equals: A0}, {command: [sh, g.sh]}]}}]""");

        Project.Ran ran = project.run().exits(0);

        assertThat(List.of("plain", "confined", "tool")).map(ran::counts).containsOnly(List.of(1, 0, 0));
    }

    @Test
    @ExtendWith(NeedsSandbox.class)
    void optOutsReachADeliveryUnderEvaluation() {
        project.environment.put("DO_NOT_TRACK", "1");
        project.write("SPEC.md", "It works.");
        project.write("delivery/a.txt", "");
        project.write("manifest.yaml", """
                artifact: delivery
                targets: [{id: spec, path: SPEC.md}]
                complete: true
                obligations:
                  - {id: told, quote: It works, check: [{process: {argv: [printenv, DO_NOT_TRACK]}, expect: {stdout: "1"}}]}
                """);

        project.study("evaluate", "manifest.yaml", "out").exits(0);
    }
}
