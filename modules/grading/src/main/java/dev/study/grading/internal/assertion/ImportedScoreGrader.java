package dev.study.grading.internal.assertion;

import dev.study.core.Evidence;
import dev.study.core.internal.io.Json;
import dev.study.grading.Verdict;
import dev.study.spi.Node;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The assertion {@code {imported: SCORER, pass: 1, fail: 0}}, which reads the score that another tool gave. A value of
 * {@code pass} or more achieves it. A lower one is unsuccessful, unless it is above {@code fail}.
 */
public record ImportedScoreGrader(
        String scorer, @Nullable BigDecimal pass, @Nullable BigDecimal fail) implements Grader {
    public static final GraderKind KIND =
            new GraderKind("imported", List.of("pass", "fail"), ImportedScoreGrader::read);

    public static final String EVENT = "score";

    private static Grader read(Node assertion, dev.study.grading.internal.assertion.AssertionReader context) {
        return new ImportedScoreGrader(
                assertion.get("imported").text(""),
                assertion.get("pass").decimal().orElse(null),
                assertion.get("fail").decimal().orElse(null));
    }

    /** A value as Inspect's metrics read it, but empty where they would fall back on 0. */
    public static Optional<BigDecimal> number(JsonNode value) {
        String text = Json.text(value);
        if (text.equals("C") || text.equalsIgnoreCase("yes") || text.equalsIgnoreCase("true")) {
            return Optional.of(BigDecimal.ONE);
        }
        if (text.equals("I") || text.equals("N") || text.equalsIgnoreCase("no") || text.equalsIgnoreCase("false")) {
            return Optional.of(BigDecimal.ZERO);
        }
        return text.equals("P")
                ? Optional.of(new BigDecimal("0.5"))
                : Json.parseOrMissing(text).decimalValueOpt();
    }

    public static boolean isFraction(BigDecimal number) {
        return number.signum() >= 0 && number.compareTo(BigDecimal.ONE) <= 0;
    }

    public static boolean isPartial(BigDecimal number) {
        return number.signum() > 0 && number.compareTo(BigDecimal.ONE) < 0;
    }

    @Override
    public Finding grade(GraderInput subject) {
        List<Evidence> evidence = subject.trial().evidence();
        for (int i = 0; i < evidence.size(); i++) {
            JsonNode score = evidence.get(i).value();
            if (evidence.get(i).event().equals(EVENT)
                    && score.path("scorer").asString("").equals(scorer)) {
                return judge(score, subject.rule())
                        .citing(List.of(subject.trial().id() + "/evidence#" + (i + 1)));
            }
        }
        return Finding.unknown("no score from " + Text.quote(scorer) + " was imported for this trial");
    }

    private Finding judge(JsonNode score, ScoreRule rule) {
        String gave = Text.quote(scorer) + " gave " + Text.quote(Json.text(score.path("value")));
        BigDecimal number = number(score.path("value")).orElse(null);
        if (number == null) {
            return Finding.unknown(gave + ", which is no verdict and no number");
        }
        if (rule.scale() != null) {
            return rule.judge(number, gave);
        }
        Verdict verdict = verdict(number);
        String reason = verdict == Verdict.UNKNOWN
                ? gave + ", and no pass mark decides that"
                : gave
                        + score.path("explanation")
                                .stringValueOpt()
                                .map(why -> ": " + Text.quote(why))
                                .orElse("");
        boolean partial = pass != null && isFraction(pass) && isPartial(number);
        return new Finding(verdict, reason, List.of(), partial ? number.doubleValue() : null);
    }

    private Verdict verdict(BigDecimal number) {
        if (pass == null) {
            return Verdict.UNKNOWN;
        }
        if (number.compareTo(pass) >= 0) {
            return Verdict.ACHIEVED;
        }
        return fail == null || number.compareTo(fail) <= 0 ? Verdict.UNSUCCESSFUL : Verdict.UNKNOWN;
    }
}
