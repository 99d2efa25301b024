package dev.study.cli.arms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.study.cli.Project;
import dev.study.process.internal.ExecutableFinder;
import dev.study.process.internal.container.Container;
import dev.study.process.internal.container.ContainerEngine;
import dev.study.process.internal.container.ContainerImage;
import dev.study.process.internal.container.ContainerSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults of an engine, which a script stands in for. */
class ContainerFaultsTest {
    private static final String HOLDS_IMAGE =
            "image) echo '[{\"Id\": \"abc\", \"RootFS\": {\"Layers\": [\"%s\"]}}]' ;;\n";

    private Project project;

    @BeforeEach
    void makeProject(@TempDir Path folder) {
        project = new Project(folder);
    }

    private Path engine(String cases) {
        Path script =
                project.write("bin/podman", "#!/bin/sh\necho \"$*\" >>\"$0.log\"\ncase $1 in\n" + cases + "\nesac\n");
        script.toFile().setExecutable(true);
        ExecutableFinder.awaitWritten();
        project.environment.put(ContainerEngine.VARIABLE, script.toString());
        return script;
    }

    private void declare(String container) {
        project.quiz(1, "container: " + container + "\narms: {one: {tools: [bash], script: [A0]}}");
    }

    private String refusal(String container) {
        declare(container);
        return project.run().exits(64).err();
    }

    @Test
    void withoutAnEngineTheStudyIsRefused() {
        project.environment.put(
                ContainerEngine.VARIABLE, project.folder.resolve("absent").toString());

        assertThat(refusal("base")).contains("containers need an engine", "install podman or docker");
    }

    @Test
    void anImageThatCannotBePulledOrBuiltRefusesTheStudy() {
        engine(
                "image) exit 125 ;; pull) echo manifest unknown >&2; exit 125 ;; build) echo step 2 failed >&2; exit 1 ;;");
        project.write("image/Dockerfile", "FROM scratch\n");

        assertThat(refusal("base")).contains("is not ready", "manifest unknown");
        assertThat(refusal("{build: image}")).contains("is not ready", "step 2 failed");
    }

    @Test
    void aContainerThatDoesNotStartBlamesNoArm() {
        engine(HOLDS_IMAGE.formatted("one") + "run) sleep 0.6; echo no space left >&2; exit 125 ;;");
        declare("{image: base, network: open}\nbounds: {trial: {duration: 500}}");
        Project.Ran ran = project.run("--out", "out");

        assertThat(ran.counts("one")).containsExactly(0, 0, 1);
        assertThat(project.study("report", "out", "--format", "text").out())
                .contains("The network was open to the agent of arm");
        assertThat(project.folder.resolve("bin/podman.log"))
                .content()
                .contains("rm --force")
                .doesNotContain("--network");
    }

    @Test
    void anEngineThatHangsIsGivenUpAndItsContainerRemoved() throws IOException {
        Path script = engine(HOLDS_IMAGE.formatted("one") + "run) exec sleep 100 ;;");
        ContainerImage image =
                ContainerEngine.find(project.environment).orElseThrow().inspect("base");
        var engine = new ContainerEngine(script, project.environment, Duration.ofMillis(500));

        assertThatThrownBy(() -> engine.start(ContainerSettings.of(image))).hasMessageContaining("run did not answer");
        assertThat(project.folder.resolve("bin/podman.log")).content().contains("--network=none", "rm --force");
    }

    @Test
    void soIsOneThatHangsAfterItsContainerHasStarted() throws IOException {
        Path script = engine(HOLDS_IMAGE.formatted("one")
                + "run) for word; do echo $word; done | grep ^study-; read _; exit 1 ;; exec) exec sleep 100 ;;");
        ContainerImage image =
                ContainerEngine.find(project.environment).orElseThrow().inspect("base");
        Container container = new ContainerEngine(script, project.environment, Duration.ofSeconds(2))
                .start(ContainerSettings.of(image));

        assertThatThrownBy(() -> container.runAsRoot("true")).hasMessageContaining("exec did not answer");
        assertThat(container.closed()).isTrue();
    }

    /** A cluster's workers compare this fingerprint with the coordinator's. */
    @Test
    void anImageEntersTheFingerprintByItsContent() {
        declare("base");
        List<String> fingerprints = Stream.of("one", "one", "two")
                .map(layer -> {
                    engine(HOLDS_IMAGE.formatted(layer));
                    return project.study("check")
                            .exits(0)
                            .json()
                            .path("fingerprint")
                            .asString();
                })
                .toList();

        assertThat(fingerprints.get(0)).isEqualTo(fingerprints.get(1)).isNotEqualTo(fingerprints.get(2));
    }

    @Test
    void aMountThatHoldsTheAnswersIsRefused() {
        engine(HOLDS_IMAGE.formatted("one"));
        project.quiz(1, "arms: {one: {tools: [bash], script: [A0], container: base, runtime: {readPaths: [.]}}}");

        assertThat(project.run().exits(64).err()).contains("would show the arm");
    }

    @Test
    void doctorNamesTheLimitsThatAnEngineWouldIgnore() {
        engine("info) echo '{\"host\": {\"security\": {\"rootless\": true}, \"cgroupControllers\": [\"pids\"]}}' ;;");

        assertThat(project.study("doctor").out()).contains("it cannot limit a container's cpu, memory;");
    }
}
