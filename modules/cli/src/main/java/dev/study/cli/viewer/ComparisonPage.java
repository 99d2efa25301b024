package dev.study.cli.viewer;

import dev.study.core.StudyException;
import dev.study.grading.Grading;
import dev.study.report.Changes;
import dev.study.report.internal.HtmlPage;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The viewer's page that compares two results. It keeps the last comparison, which its grid is then read from. */
final class ComparisonPage {
    /** One of the two, as the form shows it. {@code letter} ends the names of its parameters. */
    private record FormSide(
            String heading,
            String parameter,
            String letter,
            String key,
            String grading,
            String title,
            List<Choice> gradings,
            List<Choice> arms) {}

    private List<Object> compared = List.of();
    private @Nullable ChangesGrid last;

    ChangesGrid grid(CachedResult before, CachedResult after, UnaryOperator<String> asked) {
        Grading ofBefore = before.gradings().require(asked.apply("gradingA"));
        Grading ofAfter = after.gradings().require(asked.apply("gradingB"));
        String was = asked.apply("armA");
        String is = asked.apply("armB");
        List<Object> wanted = List.of(before, after, ofBefore.id(), ofAfter.id(), was, is);
        if (last == null || !compared.equals(wanted)) {
            Map<String, String> arms = was.isEmpty() || is.isEmpty() ? Map.of() : Map.of(is, was);
            Changes changes = Changes.between(before.result(), ofBefore, after.result(), ofAfter, arms);
            last = new ChangesGrid(before.grid(ofBefore), after.grid(ofAfter), changes);
            compared = wanted;
        }
        return last;
    }

    HtmlPage of(CachedResult before, CachedResult after, UnaryOperator<String> asked) {
        FormSide a = side("Before", "a", "A", before, asked);
        FormSide b = side("After", "b", "B", after, asked);
        HtmlPage page;
        try {
            ChangesGrid grid = grid(before, after, asked);
            Map<String, String> about = Map.of(
                    "a", a.key(),
                    "b", b.key(),
                    "gradingA", a.grading(),
                    "gradingB", b.grading(),
                    "armA", asked.apply("armA"),
                    "armB", asked.apply("armB"));
            page = HtmlPage.of(grid.changes())
                    .with("changes", true)
                    .data(Map.of("about", about, "grid", Map.of("shape", grid.shape())));
        } catch (StudyException unpaired) {
            // Another choice in the form may mend it.
            page = HtmlPage.titled("Comparison").with("problem", unpaired.getMessage());
        }
        String ofBefore = GradingList.rubric(before.result(), before.gradings().require(a.grading()));
        String ofAfter = GradingList.rubric(after.result(), after.gradings().require(b.grading()));
        return page.with(
                        "gradedBy",
                        ofBefore.equals(ofAfter) ? ofAfter : ofBefore + " before, and by " + ofAfter + " after")
                .with("compared", Map.of("sides", List.of(a, b)));
    }

    private static FormSide side(
            String heading, String parameter, String letter, CachedResult open, UnaryOperator<String> asked) {
        GradingList gradings = open.gradings();
        String chosen = gradings.require(asked.apply("grading" + letter)).id();
        var manifest = open.result().manifest();
        return new FormSide(
                heading,
                parameter,
                letter,
                asked.apply(parameter),
                chosen,
                manifest.definition().name() + ", " + HtmlPage.minute(manifest.created()),
                gradings.all().stream()
                        .map(each -> new Choice(
                                each.id(), gradings.describe(each), each.id().equals(chosen)))
                        .toList(),
                Stream.concat(
                                Stream.of(new Choice("", "those of the same name", false)),
                                manifest.definition().arms().stream()
                                        .map(arm -> new Choice(
                                                arm.name(),
                                                arm.name(),
                                                arm.name().equals(asked.apply("arm" + letter)))))
                        .toList());
    }
}
