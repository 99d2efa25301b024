package dev.study.cli.viewer;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TableBody;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.ext.gfm.tables.TableHead;
import org.commonmark.ext.gfm.tables.TableRow;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.BulletList;
import org.commonmark.node.Code;
import org.commonmark.node.Delimited;
import org.commonmark.node.Document;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.SourceSpan;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** Turns Markdown into {@link Markup}. HTML stays text, and a link or an image shows its address and leads nowhere. */
final class MarkdownMarkup {
    private static final int MAX_NESTING = 20;
    private static final Pattern OPERAND = Pattern.compile("[\\w)\\]}]$");
    private static final Parser PARSER = Parser.builder()
            .extensions(List.of(TablesExtension.create()))
            .includeSourceSpans(IncludeSourceSpans.BLOCKS)
            .maxOpenBlockParsers(MAX_NESTING)
            .maxInlineNesting(MAX_NESTING)
            .build();
    private static final Map<Class<?>, String> TAGS = Map.ofEntries(
            Map.entry(Document.class, "div"),
            Map.entry(Paragraph.class, "p"),
            Map.entry(Heading.class, "h4"),
            Map.entry(BlockQuote.class, "blockquote"),
            Map.entry(BulletList.class, "ul"),
            Map.entry(ListItem.class, "li"),
            Map.entry(ThematicBreak.class, "hr"),
            Map.entry(Emphasis.class, "em"),
            Map.entry(StrongEmphasis.class, "strong"),
            Map.entry(SoftLineBreak.class, "br"),
            Map.entry(HardLineBreak.class, "br"),
            Map.entry(TableBlock.class, "table"),
            Map.entry(TableHead.class, "thead"),
            Map.entry(TableBody.class, "tbody"),
            Map.entry(TableRow.class, "tr"),
            Map.entry(TableCell.class, "td"));

    private MarkdownMarkup() {}

    /** Empty if the layout would change what the text says: lose a letter, a digit or a program's indentation. */
    static Optional<Markup> of(String text) {
        Node document = PARSER.parse(text);
        for (Node block = document.getFirstChild(); block != null; block = block.getNext()) {
            if (block instanceof Paragraph
                    && block.getSourceSpans().stream()
                            .skip(1)
                            .mapToInt(SourceSpan::getInputIndex)
                            .anyMatch(line -> text.startsWith("  ", line) || text.startsWith("\t", line))) {
                return Optional.empty();
            }
        }
        Markup markup = element(document);
        var shown = new StringBuilder();
        read(markup, shown);
        int at = 0;
        for (int i = 0; i < text.length(); i++) {
            char each = text.charAt(i);
            if (Character.isLetterOrDigit(each)) {
                at = shown.indexOf(String.valueOf(each), at) + 1;
                if (at == 0) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(markup);
    }

    /** Adds what a reader sees of it, in order. */
    private static void read(Markup markup, StringBuilder shown) {
        boolean numbered = markup.tag().equals("ol");
        int number = numbered ? Integer.parseInt(markup.note()) : 0;
        shown.append(markup.tag().equals("pre") ? markup.note() : "");
        for (Object child : markup.children()) {
            if (child instanceof Markup inner) {
                read(inner, numbered ? shown.append(number++) : shown);
            } else {
                shown.append(child);
            }
        }
        shown.append(markup.tag().equals("span") ? markup.note() : "");
    }

    /** As in {@code 2*3*4} and {@code __init__}, where the marks are part of what is said. */
    private static boolean isNotation(Node node, String mark) {
        return mark.startsWith("_")
                || (node.getPrevious() instanceof Text before
                        && OPERAND.matcher(before.getLiteral()).find());
    }

    private static Markup element(Node node) {
        if (node instanceof Code code) {
            return Markup.of("code", code.getLiteral());
        } else if (node instanceof FencedCodeBlock code) {
            return ShownText.code(code.getLiteral(), requireNonNullElse(code.getInfo(), ""));
        } else if (node instanceof IndentedCodeBlock code) {
            return ShownText.code(code.getLiteral(), "");
        } else if (node instanceof HtmlBlock html) {
            return ShownText.code(html.getLiteral(), "");
        } else if (node instanceof HtmlInline html) {
            return Markup.of("span", html.getLiteral());
        } else if (node instanceof OrderedList list) {
            return new Markup("ol", children(node), String.valueOf(list.getMarkerStartNumber()));
        } else if (node instanceof Link link) {
            return new Markup("span", children(node), link.getDestination());
        } else if (node instanceof Image image) {
            return new Markup("span", children(node), "image: " + image.getDestination());
        } else if (node instanceof LinkReferenceDefinition link) {
            return Markup.of("p", "[" + link.getLabel() + "]: " + link.getDestination());
        } else if (node instanceof Delimited marked && isNotation(node, marked.getOpeningDelimiter())) {
            return Markup.of(
                    "span",
                    List.of(
                            marked.getOpeningDelimiter(),
                            Markup.of("span", children(node)),
                            marked.getClosingDelimiter()));
        }
        return Markup.of(TAGS.getOrDefault(node.getClass(), "span"), children(node));
    }

    private static List<Object> children(Node parent) {
        List<Object> children = new ArrayList<>();
        for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
            children.add(child instanceof Text text ? text.getLiteral() : element(child));
        }
        return children;
    }
}
