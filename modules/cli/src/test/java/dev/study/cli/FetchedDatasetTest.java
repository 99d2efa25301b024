package dev.study.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.testkit.ModelServer;
import dev.study.testkit.ModelServer.Answer;
import org.junit.jupiter.api.Test;

class FetchedDatasetTest extends ModelCase {
    @Test
    void aFrozenStudyHoldsTheFilesThatItFetchedOrMatched() {
        ModelServer hub = serve(request -> Answer.ok("q\nx\n"));
        project.environment.put("HF_ENDPOINT", hub.url());
        project.environment.put(
                "XDG_CACHE_HOME", project.folder.resolve("cache").toString());
        project.write("more/a.csv", "q\ny\n");
        project.write("study.yaml", """
                dataset: [hf://datasets/o/n/d.csv, "%s/more/*.csv"]
                input: "{{q}}"
                arms: {a: {recorded: "{{q}}"}}
                criteria: [{id: c, assertion: {equals: x}}]
                """.formatted(project.folder));

        project.study("freeze", "study.yaml", "--to", "frozen").exits(0);
        project.environment.put(
                "XDG_CACHE_HOME", project.folder.resolve("empty").toString());
        project.write("more/a.csv", "q\nx\n");

        assertThat(project.study("run", "--closure", "frozen", "--format", "json")
                        .exits(0)
                        .counts("a"))
                .containsExactly(1, 1, 0);
        assertThat(hub.requests).hasSize(1);
    }
}
