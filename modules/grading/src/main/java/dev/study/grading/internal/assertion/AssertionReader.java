package dev.study.grading.internal.assertion;

import static java.util.Objects.requireNonNull;

import dev.study.core.Scenario;
import dev.study.core.internal.dataset.FieldTemplate;
import dev.study.core.internal.dataset.RowFields;
import dev.study.core.internal.io.Json;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Reads one criterion's assertion, and gathers what the assertions nested in it need and depend on. */
public final class AssertionReader {
    static final String TRANSCRIPT = "transcript";

    private static final Grader UNREADABLE = subject -> Finding.unknown("the assertion could not be read");

    /** A template, and the names in it that are not fields of the row. */
    private record Filled(FieldTemplate template, Set<String> supplied) {}

    private final GraderKindRegistry registry;
    private Map<String, GraderKind> kinds;
    private final Optional<GraderKind.Reader> readerOfAll;
    private final String criterion;
    private final List<Filled> templates = new ArrayList<>();
    private final List<Consumer<Scenario>> checks = new ArrayList<>();
    private final List<Map<String, String>> programs = new ArrayList<>();
    private String method = "state";
    private int questions;
    private final List<SimilarityGrader> similarities = new ArrayList<>();
    private final List<UnclearAnswers> unclearAnswers = new ArrayList<>();
    private boolean measures;
    private @Nullable Node outermost;
    private @Nullable Function<JsonNode, String> classKey;

    public AssertionReader(GraderKindRegistry kinds, String criterion) {
        this.registry = kinds;
        this.kinds = kinds.byName();
        this.readerOfAll = kinds.readerOfAll();
        this.criterion = criterion;
    }

    /** The id of the criterion. */
    public String criterion() {
        return criterion;
    }

    /** Reads an assertion, noting its mistakes. */
    public Grader read(Node assertion) {
        outermost = outermost == null ? assertion : outermost;
        if (readerOfAll.isPresent() && !assertion.json().has("semantic")) {
            return readerOfAll.get().read(assertion, this);
        }
        if (!assertion.json().isObject()) {
            assertion.problem(
                    "an assertion must be a mapping that names its kind", "write it like {equals: \"{{answer}}\"}");
            return UNREADABLE;
        }
        Set<String> keys = assertion.members().keySet();
        if (keys.stream().noneMatch(kinds::containsKey)) {
            kinds = new LinkedHashMap<>(kinds);
            registry.ofPlugins().forEach(kind -> kinds.put(kind.name(), kind));
        }
        List<GraderKind> named =
                keys.stream().filter(kinds::containsKey).map(kinds::get).toList();
        if (named.size() != 1) {
            noteKind(assertion, named);
            return UNREADABLE;
        }
        GraderKind kind = named.get(0);
        assertion.only(
                Stream.concat(Stream.of(kind.name()), kind.options().stream()).toList());
        if (!assertion.has(kind.name())) {
            assertion
                    .get(kind.name())
                    .problem(
                            Text.quote(kind.name()) + " has no value",
                            "give it one; a template needs quotes, as in \"{{answer}}\"");
            return UNREADABLE;
        }
        return OutputSelector.around(kind.reader().read(assertion, this), assertion, this);
    }

    /** Reads the assertion of a criterion whose method is {@code semantic}, where any JSON can be the question. */
    public Grader question(Node assertion) {
        return assertion.json().has("semantic") ? read(assertion) : SemanticGrader.question(assertion, this);
    }

    private void noteKind(Node assertion, List<GraderKind> named) {
        if (named.size() > 1) {
            List<String> names = named.stream().map(GraderKind::name).toList();
            boolean nests = names.contains("file") || names.contains("evidence");
            assertion.problem(
                    "an assertion has one kind, and this has " + String.join(" and ", names),
                    nests
                            ? "nest the inner one, as in {file: out.txt, assertion: {contains: done}}"
                            : "put each in its own assertion, under all: [...] or any: [...]");
            return;
        }
        Set<String> options =
                kinds.values().stream().flatMap(kind -> kind.options().stream()).collect(Collectors.toSet());
        List<Node> strangers = assertion.members().values().stream()
                .filter(member -> !options.contains(member.name()))
                .toList();
        List<String> offered = kinds.keySet().stream()
                .filter(name -> !name.equals(FunctionAssertion.KEY))
                .toList();
        if (strangers.isEmpty()) {
            assertion.problem("the assertion names no kind", "add one of " + String.join(", ", offered));
        } else {
            strangers.forEach(member -> member.problem(
                    "unknown assertion " + Text.quote(member.name()), Node.suggest(member.name(), offered)));
        }
    }

    /** A template whose fields every scenario of the criterion must have. */
    public FieldTemplate template(Node node, String... supplied) {
        var template = new FieldTemplate(node);
        templates.add(new Filled(template, Set.of(supplied)));
        return template;
    }

    /** Adds a check of each scenario. It is called only for rows that have every field. */
    public void eachScenario(Consumer<Scenario> check) {
        checks.add(check);
    }

    /** Says that the assertion runs a program. The digests of its files, by name, become part of the grading. */
    public void runsProgram(Map<String, String> digests) {
        programs.add(digests);
    }

    /** Says that the assertion reads the trace, or needs a label. The latter prevails. */
    public void method(String used) {
        method = method.equals("semantic") ? method : used;
    }

    /** Records that the assertion asks a labeller. A judgment is one item of a packet, so it can ask once. */
    void asks(Node question) {
        method("semantic");
        if (++questions > 1) {
            question.problem(
                    "a criterion can ask one semantic question, and this is its second",
                    "make it a criterion of its own, or ask both in one question");
        }
    }

    /** Reads an assertion that is applied to any number of rows, for which one label cannot stand. */
    Grader readForEachRow(Node assertion) {
        int before = questions;
        Grader grader = read(assertion);
        if (questions > before) {
            assertion.problem(
                    "a semantic question cannot be asked of each evidence row",
                    "ask it once, as in {semantic: \"...\", context: {trace: \"{{evidence}}\"}}");
        }
        return grader;
    }

    /** Says that the assertion has a built-in measure. */
    public void measure() {
        measures = true;
    }

    /** Its {@code similar} assertions, each of which adds itself. */
    public List<SimilarityGrader> similarities() {
        return similarities;
    }

    /** Those of its {@code number}, {@code choice} and {@code math} assertions, each of which adds its own. */
    public List<UnclearAnswers> unclearAnswers() {
        return unclearAnswers;
    }

    public boolean measures() {
        return measures;
    }

    /** Says that the criterion is a classification, unless this assertion is only a part of it. */
    void classifies(Node assertion, Function<JsonNode, String> key) {
        classKey = assertion.equals(outermost) ? key : classKey;
    }

    /** A row's right class, if the criterion is a classification. */
    public Optional<String> expectedClass(JsonNode row) {
        return Optional.ofNullable(classKey).map(key -> key.apply(row));
    }

    public String method() {
        return method;
    }

    public List<FieldTemplate> templates() {
        return templates.stream().map(Filled::template).toList();
    }

    /** The scenario, with the field {@code transcript} if a template names it and the row has none of its own. */
    public Scenario withTranscript(Scenario scenario, Supplier<JsonNode> transcript) {
        if (templates.stream().noneMatch(filled -> filled.template().fields().contains(TRANSCRIPT))
                || !RowFields.find(scenario.row(), TRANSCRIPT).isMissingNode()) {
            return scenario;
        }
        ObjectNode row = Json.object();
        scenario.row().forEachEntry(row::set);
        return new Scenario(scenario.id(), scenario.cluster(), scenario.goals(), row.set(TRANSCRIPT, transcript.get()));
    }

    public void check(Scenario declared) {
        Scenario scenario = withTranscript(declared, () -> StringNode.valueOf(TRANSCRIPT));
        boolean whole = true;
        for (Filled filled : templates) {
            whole &= filled.template().check(scenario.id(), scenario.row(), filled.supplied());
        }
        if (whole) {
            checks.forEach(check -> check.accept(scenario));
        }
    }

    /** For each program that the assertion runs, the digests of its files. */
    public List<Map<String, String>> programs() {
        return List.copyOf(programs);
    }

    /**
     * Lets {@code {tool: {name: x, count: 2}}} stand for {@code {tool: x, count: 2}}.
     *
     * @param main what the kind's own value is called in the first form
     */
    Node flattened(Node assertion, String kind, String main) {
        Node inner = assertion.get(kind);
        if (!inner.json().isObject()) {
            return assertion;
        }
        inner.only(Stream.concat(Stream.of(main), requireNonNull(kinds.get(kind)).options().stream())
                .toList());
        return assertion.without(kind).overlaid(inner.without(main)).with(kind, inner.required(main, "..."));
    }
}
