package dev.study.api;

import dev.study.adapter.StudyAdapter;
import dev.study.cluster.internal.ClusterStore;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.driver.SimulatedUser;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.plan.StudyPlan;
import dev.study.core.internal.plugin.Extensions;
import dev.study.drivers.internal.GatewayExtension;
import dev.study.drivers.internal.RecordedArmKind;
import dev.study.drivers.internal.agent.ModelUser;
import dev.study.drivers.internal.closure.StudyJarDigests;
import dev.study.drivers.internal.kinds.BuiltInArms;
import dev.study.drivers.internal.worker.AdapterRegistry;
import dev.study.evaluator.Decision;
import dev.study.evaluator.internal.assertion.EvaluateAssertionBudget;
import dev.study.evaluator.internal.assertion.EvaluatorAssertions;
import dev.study.grading.Grading;
import dev.study.grading.internal.assertion.AdapterAssertion;
import dev.study.grading.internal.assertion.AssertionEnvironment;
import dev.study.grading.internal.assertion.FunctionAssertion;
import dev.study.grading.internal.assertion.GraderKindRegistry;
import dev.study.models.internal.chain.ModelCallChain;
import dev.study.models.internal.provider.ProviderRegistry;
import dev.study.process.internal.ChildProcess;
import dev.study.report.Report;
import dev.study.spi.Node;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts the modules together: hands the kinds of arm and assertion what they need, and finds and digests Study's own jars. */
final class ModuleWiring {
    /** A class from each of Study's own jars that a run or a grading goes through. */
    private static final StudyJarDigests OWN_CODE = new StudyJarDigests(List.of(
            Node.class,
            StudyPlan.class,
            ChildProcess.class,
            ModelCallChain.class,
            StudyAdapter.class,
            RecordedArmKind.class,
            Grading.class,
            Decision.class,
            Report.class,
            ClusterStore.class,
            Study.class));

    final ProviderRegistry providers;
    final AdapterRegistry adapters;
    final List<DriverKind> drivers;
    final @Nullable SimulatedUser user;

    ModuleWiring(StudyDeclaration declaration, InProcessCode inProcess) {
        providers = new ProviderRegistry(declaration);
        user = ModelUser.read(declaration, providers).orElse(null);
        var gateway = new GatewayExtension(providers);
        adapters = new AdapterRegistry(declaration, gateway, inProcess.arms());
        drivers = BuiltInArms.withPlugins(
                Extensions.of(declaration.root()), new BuiltInArms.ArmServices(providers, gateway, adapters));
    }

    static GraderKindRegistry assertions(
            Map<String, String> environment,
            Path studyFolder,
            AdapterAssertion.Context adapters,
            JsonNode armsToRun,
            EvaluateAssertionBudget spending,
            InProcessCode inProcess) {
        var evaluator = new EvaluatorAssertions.EvaluatorServices(spending, ModuleWiring::instrument);
        return GraderKindRegistry.builtIn(
                        new AssertionEnvironment(environment, studyFolder, armsToRun, List.of(adapters, evaluator)))
                .with(FunctionAssertion.kind(inProcess.criteria()));
    }

    /** Lets assertions reach a study's adapters. */
    static AdapterAssertion.Context grading(
            JsonNode study,
            Supplier<AdapterRegistry> adapters,
            SecretRedactor secrets,
            BiConsumer<Node, JsonNode> validation) {
        boolean served = study.path("arms").valueStream().anyMatch(AdapterRegistry::grades);
        return new AdapterAssertion.Context(
                study, served, () -> new RegisteredAdapters(adapters.get()), secrets, validation);
    }

    private record RegisteredAdapters(AdapterRegistry registry) implements AdapterAssertion.GradingAdapters {
        @Override
        public Map<String, String> code() {
            return registry.code();
        }

        @Override
        public JsonNode grade(String arm, ObjectNode request, Duration time) {
            return registry.grade(arm, request, time);
        }
    }

    /** The digest of Study's own code. */
    static String instrument() {
        return Instrument.DIGEST;
    }

    private static final class Instrument {
        static final String DIGEST = OWN_CODE.digest();
    }

    static Map<String, Path> jars() {
        return OWN_CODE.jars();
    }
}
