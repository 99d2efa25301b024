package dev.study.spi;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * A part of a file that a user wrote, with its place in that file.
 *
 * <p>Reading never throws. A value of the wrong kind is noted as a problem and a harmless one is returned, so that one
 * pass finds every mistake. A key that is absent or null gives a node that is not {@link #present()}.
 */
public final class Node {
    private static final Pattern DURATION = Pattern.compile("(?i)(\\d{1,18}(?:\\.\\d{1,9})?)\\s*(ms|s|m|h|d)?");
    private static final Pattern WHOLE =
            Pattern.compile("-?(\\d{1,30}|\\d{1,3}([,_]\\d{3}){1,9})(\\.0+)?|\\d(\\.\\d{1,9})?[eE]\\+?\\d\\d?");
    private static final Map<String, Long> MILLISECONDS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    /** A file may hold a million mappings, so those with this many members or fewer are kept in a compact form. */
    private static final int FEW = 8;

    private final DocumentOrigin origin;
    private final int line;
    private final String name;
    private final JsonNode value;

    /** In no order: the value has that. */
    private final Map<String, Node> members;

    private final List<Node> items;

    private Node(
            DocumentOrigin origin, int line, String name, JsonNode value, Map<String, Node> members, List<Node> items) {
        this.origin = origin;
        this.line = line;
        this.name = name;
        this.value = value;
        this.members = members;
        this.items = items;
    }

    public static Node scalar(DocumentOrigin origin, int line, String name, JsonNode value) {
        return new Node(origin, line, name, value, Map.of(), List.of());
    }

    public static Node mapping(DocumentOrigin origin, int line, String name, Map<String, Node> members) {
        ObjectNode value = JsonNodeFactory.instance.objectNode();
        members.forEach((key, member) -> value.set(key, member.value));
        return new Node(origin, line, name, value, members.size() <= FEW ? Map.copyOf(members) : members, List.of());
    }

    public static Node list(DocumentOrigin origin, int line, String name, List<Node> items) {
        ArrayNode value = JsonNodeFactory.instance.arrayNode();
        items.forEach(item -> value.add(item.value));
        return new Node(origin, line, name, value, Map.of(), List.copyOf(items));
    }

    /** This mapping with the members of {@code other} laid over it. Mappings merge; anything else is replaced. */
    public Node overlaid(Node other) {
        if (!value.isObject() || !other.value.isObject()) {
            return other.value.isMissingNode() ? this : other;
        }
        Map<String, Node> merged = inOrder();
        other.inOrder().forEach((key, member) -> merged.merge(key, member, Node::overlaid));
        return mapping(origin, line, name, merged);
    }

    /** This mapping with one member set, or removed when {@code member} is not present. */
    public Node with(String key, Node member) {
        Map<String, Node> changed = inOrder();
        changed.compute(key, (unused, old) -> member.present() ? member : null);
        return mapping(origin, line, name, changed);
    }

    /** A mapping of other nodes that stands in this one's place. */
    public Node mappingOf(Map<String, Node> others) {
        return mapping(origin, line, name, new LinkedHashMap<>(others));
    }

    /** Other text that stands in this one's place. */
    public Node textOf(String text) {
        return scalar(origin, line, name, StringNode.valueOf(text));
    }

    /** A list of other nodes that stands in this one's place. */
    public Node listOf(List<Node> others) {
        return list(origin, line, name, others);
    }

    /** The same value in another place. */
    public Node at(int otherLine, String otherName) {
        return new Node(origin, otherLine, otherName, value, members, items);
    }

    public Node without(String key) {
        return with(key, scalar(origin, line, key, MissingNode.getInstance()));
    }

    public DocumentOrigin origin() {
        return origin;
    }

    public int line() {
        return line;
    }

    /** The key that this node stands under. An item of a list has its list's. */
    public String name() {
        return name;
    }

    public boolean present() {
        return !value.isMissingNode() && !value.isNull();
    }

    /** The value, which callers do not change. A missing node when the key is absent. */
    public JsonNode json() {
        return value;
    }

    public void problem(String what, String fix) {
        origin.problems().add(origin.name(), line, what, fix);
    }

    /** A mistake here that may show in every row of a dataset. It is reported once for each {@code kind}. */
    public void rowProblem(String kind, String what, String fix) {
        origin.problems().addOnce(rowKind(kind), origin.name(), line, what, fix);
    }

    /** The same, with a fix that is too dear to work out again for every row. */
    public void rowProblem(String kind, String what, Supplier<String> fix) {
        rowProblem(kind, what, origin.problems().has(rowKind(kind)) ? "" : fix.get());
    }

    private Object rowKind(String kind) {
        return List.of(origin.name(), line, kind);
    }

    public Node get(String key) {
        Node member = members.get(key);
        return member != null ? member : scalar(origin, line, key, MissingNode.getInstance());
    }

    public boolean has(String key) {
        return get(key).present();
    }

    /** A member that must be there. {@code example} shows a value for it. */
    public Node required(String key, String example) {
        Node member = get(key);
        if (!member.present() && (value.isObject() || !present())) {
            member.problem(Text.quote(key) + " is missing", "add " + key + ": " + example);
        }
        return member;
    }

    /** Notes every key of this mapping that is not one of {@code known}. */
    public Node only(Collection<String> known) {
        members().forEach((key, member) -> {
            if (!known.contains(key)) {
                member.problem("unknown key " + Text.quote(key), suggest(key, known));
            }
        });
        return this;
    }

    public Node only(String... known) {
        return only(List.of(known));
    }

    /** A fix that names the nearest known word, or else all of them. */
    public static String suggest(String typed, Collection<String> known) {
        return Text.nearest(typed, known)
                .map(nearest -> "did you mean " + Text.quote(nearest) + "?")
                .orElseGet(() -> "use one of " + Text.shorten(String.join(", ", known), 2_000));
    }

    /** The members of a mapping, in order. None when it is absent. */
    public Map<String, Node> members() {
        expect(value.isObject(), "a mapping", "write it as {key: value}");
        return inOrder();
    }

    private Map<String, Node> inOrder() {
        Map<String, Node> ordered = new LinkedHashMap<>();
        value.propertyNames().forEach(key -> ordered.put(key, get(key)));
        return ordered;
    }

    /** The items of a list. None when it is absent. */
    public List<Node> items() {
        expect(value.isArray(), "a list", "write it as [first, second]");
        return items;
    }

    /** The items of a list, as text. */
    public List<String> texts() {
        items().stream()
                .filter(item -> !item.present())
                .forEach(item ->
                        item.problem(Text.quote(name) + " has an empty item", "remove it, or put it in quotes"));
        return items.stream().map(item -> item.text("")).toList();
    }

    /** Any scalar, as it was typed. */
    public String text(String fallback) {
        return expect(!value.isContainer(), "text", "put it in quotes") ? typed() : fallback;
    }

    public Optional<String> text() {
        return expect(!value.isContainer(), "text", "put it in quotes") ? Optional.of(typed()) : Optional.empty();
    }

    public boolean flag(boolean fallback) {
        String word = typed().toLowerCase(Locale.ROOT);
        boolean yes = List.of("true", "yes", "on").contains(word);
        boolean no = List.of("false", "no", "off").contains(word);
        return expect(yes || no, "true or false", "write true or false") ? yes : fallback;
    }

    /** One of some words, in any letter case. */
    public String choice(String fallback, List<String> words) {
        String typed = text(fallback);
        Optional<String> word = words.stream().filter(typed::equalsIgnoreCase).findFirst();
        expect(word.isPresent(), "one of " + String.join(", ", words), suggest(typed, words));
        return word.orElse(fallback);
    }

    /** A whole number from {@code least} to {@code most}. */
    public long count(long least, long most, long fallback) {
        String text = typed().strip();
        BigDecimal number = WHOLE.matcher(text).matches() ? new BigDecimal(text.replaceAll("[,_]", "")) : null;
        boolean fits = number != null
                && number.stripTrailingZeros().scale() <= 0
                && number.compareTo(BigDecimal.valueOf(least)) >= 0
                && number.compareTo(BigDecimal.valueOf(most)) <= 0;
        String range = most == Long.MAX_VALUE
                ? String.format(Locale.ROOT, "a 64-bit whole number, %,d or more", least)
                : String.format(Locale.ROOT, "a whole number from %,d to %,d", least, most);
        return expect(fits, range, "write it in digits, within that range")
                ? requireNonNull(number).longValue()
                : fallback;
    }

    /** An exact number that is not negative. */
    public Optional<BigDecimal> decimal() {
        String text = typed().strip();
        boolean fits = text.matches("(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][-+]?\\d\\d?)?");
        return expect(fits, "a number, 0 or more", "write it like 2.50, with a decimal point and no unit")
                ? Optional.of(new BigDecimal(text))
                : Optional.empty();
    }

    /** A duration above zero, in milliseconds. */
    public long duration(long fallback) {
        Matcher parts = DURATION.matcher(typed().strip());
        long milliseconds = 0;
        if (parts.matches()) {
            long unit = requireNonNull(
                    MILLISECONDS.get(requireNonNullElse(parts.group(2), "ms").toLowerCase(Locale.ROOT)));
            milliseconds = new BigDecimal(parts.group(1))
                    .multiply(BigDecimal.valueOf(unit))
                    .min(BigDecimal.valueOf(Long.MAX_VALUE))
                    .longValue();
        }
        return expect(milliseconds > 0, "a duration above zero", "write milliseconds, or 30s, 5m or 2h")
                ? milliseconds
                : fallback;
    }

    /** A path, taken as relative to the file that names it. */
    public Optional<Path> path() {
        try {
            return text().map(path -> origin.folder().resolve(path).normalize());
        } catch (InvalidPathException e) {
            problem(
                    Text.quote(text("")) + " is not a path: " + e.getReason(),
                    "name a file, relative to " + origin.name());
            return Optional.empty();
        }
    }

    private String typed() {
        return value.isString() ? value.stringValue() : value.toString();
    }

    /** Whether the value is there and is what was expected. One that is there and is not is a problem. */
    private boolean expect(boolean holds, String kind, String fix) {
        if (present() && !holds) {
            String found = value.isObject() ? "a mapping" : value.isArray() ? "a list" : Text.quote(typed());
            problem(Text.quote(name) + " must be " + kind + ", not " + found, fix);
        }
        return present() && holds;
    }
}
