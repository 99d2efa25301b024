package dev.study.process.internal.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ContainerChangesTest {
    @Test
    void onlyTheAgentsChangesAreListed() {
        var changes = ContainerChanges.parse(
                "C /home\nA /home/me\nA /home/me/agent.py\nA /.study\nA /.study/socket\nC /etc\nA /etc/hosts\nD /etc/issue\nA /app\nA /app/a b",
                List.of("/home/me/agent.py"));

        assertThat(changes.paths().keySet()).containsExactly("/app", "/app/a b", "/etc", "/etc/issue");
        assertThat(changes.describe("one").findValuesAsString("path")).containsExactly("/app/a b", "/etc/issue");
        assertThat(changes.exact()).isTrue();
        assertThat(ContainerChanges.parse("A /two\nlines", List.of()).exact()).isFalse();
    }

    @Test
    void manyNewFilesDoNotHideAnEditedOne() {
        String added =
                IntStream.range(0, 1_200).mapToObj(i -> "A /a/" + i + "\n").collect(Collectors.joining());

        JsonNode row =
                ContainerChanges.parse(added + "C /usr/bin/bash", List.of()).describe("one");

        assertThat(row.findValuesAsString("path")).hasSize(1_000).endsWith("/usr/bin/bash");
        assertThat(row.path("more").asInt()).isEqualTo(201);
    }
}
