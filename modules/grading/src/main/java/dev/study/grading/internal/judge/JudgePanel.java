package dev.study.grading.internal.judge;

import dev.study.core.internal.document.DocumentReader;
import dev.study.core.internal.driver.Driver;
import dev.study.core.internal.driver.DriverKind;
import dev.study.core.internal.driver.StudyDeclaration;
import dev.study.core.internal.io.Json;
import dev.study.core.internal.io.SecretRedactor;
import dev.study.core.internal.plan.StudyPlanner;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Limits;
import dev.study.core.result.Result;
import dev.study.models.internal.provider.ProviderRegistry;
import dev.study.spi.Node;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The model judges of a rubric: its {@code judges} and {@code judging}, read against the providers of the study that
 * they judge.
 */
public final class JudgePanel {
    private final Node rubric;
    private final Node study;
    private final StudyDeclaration declaration;
    private final ProviderRegistry providers;
    private final Map<String, JudgeDriver> judges = new LinkedHashMap<>();

    /** Notes each mistake where it stands, in the rubric or in the study. */
    public JudgePanel(Node rubric, StudyDeclaration study) {
        this(rubric, study, null);
    }

    /** {@code alone} is the whole panel: the rubric's {@code reader}, or the model of a {@code similar} assertion. */
    public JudgePanel(Node rubric, StudyDeclaration study, @Nullable Node alone) {
        this.rubric = rubric;
        this.study = study.root();
        Node judging = rubric.get("judging").only("bounds", "providers", "prices", "concurrency");
        StudyPlanner.checkLimits(judging);
        refuseTypedKeys(judging);
        Node root = rubric.mappingOf(Map.of())
                .with("providers", byName(withoutProcedures(study.root().get("providers")), judging.get("providers")))
                .with("prices", byName(study.root().get("prices"), judging.get("prices")))
                .with("concurrency", judging.get("concurrency"))
                .with("bounds", judging.get("bounds"));
        // The money that the series leaves is a limit too, and so needs prices.
        Node money = study.root().get("bounds").get("series");
        Node limited = money.has("usd") ? root.with("bounds", root.mappingOf(Map.of("series", money))) : root;
        providers = new ProviderRegistry(new StudyDeclaration(limited, study.environment(), study.secrets()));
        Map<String, Node> arms = new LinkedHashMap<>();
        List<Node> declared = alone == null ? rubric.get("judges").items() : List.of();
        for (Node node : declared) {
            JudgeDriver.read(node, providers, study.secrets()).ifPresent(judge -> {
                String name = judge.model()
                        + (judges.containsKey(judge.model().toString()) ? " #" + (judges.size() + 1) : "");
                judges.put(name, judge);
                arms.put(name, node);
            });
        }
        if (alone != null) {
            boolean reads = alone.name().equals("reader");
            (reads
                            ? JudgeDriver.reader(alone, providers, study.secrets())
                            : JudgeDriver.embedding(alone, providers, study.secrets()))
                    .ifPresent(judge -> {
                        judges.put(judge.model().toString(), judge);
                        arms.put(judge.model().toString(), reads ? alone : alone.mappingOf(Map.of("model", alone)));
                    });
        }
        if (declared.isEmpty()
                && judging.present()
                && !rubric.has("judges")
                && !rubric.has("reader")
                && rubric.json().findValue("similar") == null
                && rubric.json().findValue("evaluate") == null) {
            judging.problem("\"judging\" has no judges to apply to", "add judges: [{model: provider/name}]");
        }
        declaration =
                new StudyDeclaration(root.with("arms", root.mappingOf(arms)), study.environment(), study.secrets());
    }

    GradingBudget budget() {
        return new GradingBudget(study, rubric);
    }

    void recall(Result judging) {
        providers.recall(judging);
    }

    public static boolean declaredIn(Node rubric) {
        return rubric.has("judges") || rubric.has("judging");
    }

    /**
     * Each of the rubric's entries wholly replaces the study's of that name, so that no API key is sent to another
     * address.
     */
    private static Node byName(Node ofStudy, Node ofRubric) {
        Map<String, Node> all = new LinkedHashMap<>(ofStudy.members());
        all.putAll(ofRubric.members());
        return ofStudy.mappingOf(all);
    }

    /** A procedure lists the requests of an arm's trial. */
    private static Node withoutProcedures(Node providers) {
        Map<String, Node> kept = new LinkedHashMap<>(providers.members());
        kept.replaceAll((name, provider) -> provider.has("procedure") ? provider.without("procedure") : provider);
        return providers.mappingOf(kept);
    }

    /** A rubric's exact bytes are stored with each grading. */
    private static void refuseTypedKeys(Node judging) {
        var typed = new SecretRedactor();
        Node providers = judging.get("providers");
        ProviderRegistry.check(
                new StudyDeclaration(judging.mappingOf(Map.of("providers", providers)), Map.of(), typed));
        if (typed.foundIn(Json.string(providers.json()))) {
            providers.problem(
                    "a key is typed into the judges' providers, and a rubric is stored as it is",
                    "read it from the environment, with keyEnv: NAME or {env: NAME}");
        }
    }

    /** Refuses judges that could not be called, as for want of a key. */
    public void requireUsable() {
        judges.values().forEach(judge -> judge.model().provider().requireUsable());
    }

    /** The most that judging so many items can spend. */
    public Limits worstCase(long items) {
        Bounds bounds = StudyPlanner.limits(declaration.root(), (int)
                Math.max(1, Math.min(Integer.MAX_VALUE, items * judges.size())));
        return judges.values().stream()
                .map(judge -> judge.worstQuery(bounds).times(items))
                .reduce(new Limits(0, 0, 0, 0, BigDecimal.ZERO), Limits::plus)
                .within(bounds.series())
                .within(budget().most());
    }

    List<String> names() {
        return List.copyOf(judges.keySet());
    }

    /** The study in which these judges are the arms. */
    StudyDeclaration study(String name, String version, boolean atLook) {
        Node root = declaration.root();
        ObjectNode about = Json.object().put("name", name).put("version", version);
        Node heading = DocumentReader.of(atLook ? about.put("question", StoredJudgings.AT_LOOK) : about, root.origin());
        return new StudyDeclaration(root.overlaid(heading), declaration.environment(), declaration.secrets());
    }

    DriverKind kind() {
        List<Node> nodes = List.copyOf(declaration.root().get("arms").members().values());
        List<JudgeDriver> drivers = List.copyOf(judges.values());
        return new DriverKind() {
            @Override
            public String key() {
                return "model";
            }

            @Override
            public Driver read(Node arm, StudyDeclaration study) {
                return drivers.get(nodes.indexOf(arm));
            }
        };
    }
}
