package dev.study.evaluator.internal.assertion;

import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.Budget;
import dev.study.evaluator.Decision;
import dev.study.evaluator.internal.agent.AgentSettings;
import dev.study.evaluator.internal.delivery.DeliverySnapshot;
import dev.study.evaluator.internal.delivery.HiddenPaths;
import dev.study.evaluator.internal.manifest.EvaluationManifest;
import dev.study.evaluator.internal.rules.RequirementsDocument;
import dev.study.evaluator.internal.run.EvaluationRunner;
import dev.study.evaluator.internal.turn.EnclosingStudyBudget;
import dev.study.grading.internal.assertion.AssertionEnvironment;
import dev.study.grading.internal.assertion.AssertionReader;
import dev.study.grading.internal.assertion.Finding;
import dev.study.grading.internal.assertion.Grader;
import dev.study.grading.internal.assertion.GraderInput;
import dev.study.grading.internal.assertion.GraderKind;
import dev.study.grading.internal.hiddentests.HiddenTestFiles;
import dev.study.grading.internal.hiddentests.KeptFileRestorer;
import dev.study.grading.internal.hiddentests.LayeredFolder;
import dev.study.process.internal.ScratchFolder;
import dev.study.process.internal.sandbox.SandboxPreflight;
import dev.study.spi.DocumentOrigin;
import dev.study.spi.Node;
import dev.study.spi.Problems;
import dev.study.spi.ReferencedFiles;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** {@code evaluate}: the evaluator judges a trial's kept files, which stand in for the manifest's {@code artifact}. */
final class EvaluateAssertion implements Grader {
    private static final String NAME = "evaluate";

    private final Node node;
    private final FieldTemplate path;
    private final Map<String, String> environment;
    private final Path studyFolder;
    private final EvaluateAssertionBudget spending;
    private final Supplier<String> instrument;
    private final HiddenTestFiles workspace;
    private final Map<String, EvaluationManifest> manifests = new ConcurrentHashMap<>();

    /** What has been used in grading. A row's own manifest joins it as that row is graded. */
    private final Map<String, String> digests = new ConcurrentHashMap<>();

    static GraderKind kind(AssertionEnvironment services) {
        return new GraderKind(NAME, List.of(), (node, context) -> {
            services.armsToRun()
                    .propertyStream()
                    .filter(arm -> !arm.getValue().hasNonNull("keep"))
                    .forEach(arm -> node.get(NAME)
                            .problem(
                                    "arm " + Text.quote(arm.getKey()) + " keeps no files to evaluate",
                                    "give it keep: changes"));
            return new EvaluateAssertion(node, context, services);
        });
    }

    private EvaluateAssertion(Node assertion, AssertionReader context, AssertionEnvironment services) {
        var own = services.get(EvaluatorAssertions.EvaluatorServices.class);
        spending = own.spending();
        instrument = own.instrument();
        environment = services.environment();
        studyFolder = services.studyFolder();
        node = assertion.get(NAME);
        path = context.template(node);
        workspace = new HiddenTestFiles(assertion.listOf(List.of()), context);
        context.runsProgram(digests);
        SandboxPreflight.problem(false).ifPresent(why -> node.problem(why, "study doctor says what this machine has"));
        if (node.text().isEmpty()) {
            return;
        }
        HiddenTestFiles.withholdEveryRows(node);
        if (path.fields().isEmpty()) {
            manifest(node.text(""), node.origin().problems())
                    .filter(EvaluateAssertion::hasAgents)
                    .ifPresent(manifest -> spending.expect());
        } else {
            spending.expect();
            context.eachScenario(scenario ->
                    manifest(path.text(scenario.row()), node.origin().problems()));
        }
    }

    private Optional<EvaluationManifest> manifest(String name, Problems problems) {
        Path file = node.textOf(name).path().orElse(null);
        if (file == null || !Files.isRegularFile(file)) {
            node.rowProblem(
                    "absent",
                    "there is no manifest " + Text.quote(name),
                    "name one, relative to " + node.origin().name());
            return Optional.empty();
        }
        node.origin().referencedFiles().withhold(file);
        DocumentOrigin beside = node.origin().beside(name);
        return Optional.of(manifests.computeIfAbsent(name, unused -> {
            ReferencedFiles.Read<EvaluationManifest> read = beside.referencedFiles()
                    .read(() -> EvaluationManifest.read(
                            file,
                            new DocumentOrigin(beside.name(), beside.folder(), problems, beside.referencedFiles()),
                            environment));
            beside.referencedFiles().exposure().hide(read.files(), node);
            EvaluationManifest manifest = read.value();
            manifest.execution().toolchain().required();
            spending.requirePrices(manifest, environment);
            return manifest;
        }));
    }

    @Override
    public Finding grade(GraderInput subject) {
        if (!subject.arm().keepsFiles()) {
            return Finding.unknown("the arm keeps no files to evaluate; give it keep: changes");
        }
        String name = path.text(subject.row());
        var problems = new Problems();
        EvaluationManifest manifest = manifest(name, problems).orElse(null);
        if (manifest == null || !problems.isEmpty()) {
            return Finding.unknown("the manifest " + Text.quote(name) + " cannot be used; study evaluate says why");
        }
        if (subject.store().offline() && hasAgents(manifest)) {
            return Finding.unknown("the result is an offline replay, so the agents of " + Text.quote(name)
                    + " are not called; grade the result that it replays");
        }
        digests.put(
                name,
                Json.digest(List.of(
                        manifest.digest(),
                        manifest.targets().stream()
                                .map(RequirementsDocument::digest)
                                .toList())));
        try (ScratchFolder scratch = ScratchFolder.create()) {
            Path delivery = Files.createDirectory(scratch.work().resolve("delivery"));
            workspace.copyWork(subject, studyFolder, LayeredFolder.closedIn(delivery));
            DeliverySnapshot artifact = DeliverySnapshot.read(delivery, manifest.excluded());
            Function<EnclosingStudyBudget, Decision> evaluation =
                    studyBudget -> EvaluationRunner.run(manifest, artifact, options(scratch, studyBudget))
                            .decision();
            Decision decision = hasAgents(manifest)
                    ? spending.evaluate(subject.trial().id(), evaluation)
                    : evaluation.apply(EnclosingStudyBudget.NONE);
            return KeptFileRestorer.unlessIncomplete(
                    subject, finding(decision, hasAgents(manifest) && spending.limited()));
        } catch (IOException e) {
            return Finding.unknown("the kept files could not be evaluated: " + Text.reason(e));
        }
    }

    private static boolean hasAgents(EvaluationManifest manifest) {
        Node agents = manifest.root().get("agents");
        return agents.has("collector") || agents.has("judge");
    }

    private EvaluationRunner.Options options(ScratchFolder scratch, EnclosingStudyBudget studyBudget) {
        return new EvaluationRunner.Options(
                scratch.work().resolve("record"),
                null,
                false,
                environment,
                instrument.get(),
                () -> false,
                Budget.UNLIMITED,
                studyBudget,
                AgentSettings.CustomAgents.NONE,
                new HiddenPaths(List.of(), studyFolder));
    }

    private static Finding finding(Decision decision, boolean limited) {
        String why = Text.printable(Text.shorten(String.join("; ", decision.explanation()), 1000));
        return switch (decision.judgment()) {
            case PASS -> Finding.of(true, "the delivery meets its obligations");
            case FAIL -> Finding.of(false, why);
            default ->
                Finding.unknown(decision.failureClass() + ": " + why
                        + (limited && decision.failureClass() == Decision.FailureClass.PROTOCOL_COST
                                ? " (the agents spend what is left of bounds.series, or of judging.bounds.series)"
                                : ""));
        };
    }
}
