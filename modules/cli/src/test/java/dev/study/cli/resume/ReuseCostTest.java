package dev.study.cli.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.study.cli.Project;
import dev.study.testkit.ModelServer;
import dev.study.testkit.Slow;
import java.math.BigDecimal;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Slow
class ReuseCostTest {
    @Test
    void theSuggestionNamesItsNewBudgetAndTheNextReportShowsBothCosts(@TempDir Path folder) {
        var project = new Project(folder);
        try (var server = new ModelServer(ModelServer::quiz)) {
            project.quiz(5, server.arm() + """
                    prices: {lab/a: {input: 10000, output: 10000}}
                    bounds: {series: {calls: 3}}
                    concurrency: 1
                    """);
            JsonNode first = project.run("--out", "old").exits(1).json().at("/usage/0");
            assertThat(project.study("report", "old", "--format", "text").out().replaceAll("\\s+", " "))
                    .contains("on a new budget", "--reuse");

            JsonNode second = project.run("--reuse", "old", "--out", "new")
                    .exits(0)
                    .json()
                    .at("/usage/0");

            assertThat(first.path("reusedUsd").asString()).isEqualTo("0");
            assertThat(second.path("reusedUsd")).isEqualTo(first.path("usd"));
            BigDecimal all = new BigDecimal(first.path("usd").asString())
                    .add(new BigDecimal(second.path("usd").asString()));
            assertThat(project.study("report", "new", "--format", "text").out().replaceAll("\\s+", " "))
                    .contains("reused cost", "had a new budget", "comes to $" + all.stripTrailingZeros());
        }
    }
}
