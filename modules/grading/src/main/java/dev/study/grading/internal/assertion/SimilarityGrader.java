package dev.study.grading.internal.assertion;

import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The measure {@code similar}. Embeddings are bought before grading, so the grader only looks its cosine up in a source
 * that it is given.
 */
public final class SimilarityGrader implements Grader {
    static final GraderKind KIND =
            new GraderKind("similar", List.of("model", "extract", "extractExpected", "pointer"), SimilarityGrader::new);

    /** An output, and the references that it is set against. */
    public record Texts(String output, List<String> references) {}

    /** The highest cosine with a reference, or null and why there is none. */
    public record Cosine(@Nullable Double value, String reason) {}

    private final Node model;
    private final ExpectedValue<List<String>> key;
    private volatile Function<Texts, Cosine> source = texts -> new Cosine(null, "the texts have not been embedded");

    private SimilarityGrader(Node assertion, AssertionReader context) {
        model = assertion.required("model", "openai/text-embedding-3-small");
        key = ExpectedValue.accepted(assertion, "similar", context, MeasureGraders::reference);
        context.measure();
        context.similarities().add(this);
    }

    public Node model() {
        return model;
    }

    public void lookUpIn(Function<Texts, Cosine> cosines) {
        source = cosines;
    }

    @Override
    public Finding grade(GraderInput subject) {
        var texts = new Texts(subject.text(), key.get(subject.row()));
        // Providers refuse to embed an empty text.
        Cosine cosine = texts.output().isEmpty() ? new Cosine(0.0, "") : source.apply(texts);
        Double value = cosine.value();
        return value == null
                ? Finding.unknown(cosine.reason())
                : subject.rule()
                        .judgeShare(
                                value,
                                "the cosine of " + Text.quote(texts.output()) + " and "
                                        + Text.quote(String.join(" | ", texts.references())));
    }
}
