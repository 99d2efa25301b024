package dev.study.api;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.study.core.meter.Bounds;
import dev.study.core.meter.Limits;
import dev.study.spi.FileLeftOutOfCapture;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@link Study#check}: what running a study with no mistakes would commit to.
 *
 * @param bounds the limits in force, with the defaults for those that the study omits
 * @param likelyUsd a rough cost of the arms, at one request for each goal; null when an arm has no price or is a program
 * @param worstCase the most that the series can spend. Its money is null unless prices or a limit bound it
 * @param worstCaseOfJudges the most that the rubric's judges can spend after it; null when none would be asked
 * @param identity a digest for each part that the fingerprint binds
 * @param skipped the credentials and links in captured folders that are neither hashed nor copied
 * @param looks after how many scenarios each look is taken; null without {@code until}
 */
public record Checked(
        String name,
        String fingerprint,
        int trials,
        int concurrency,
        Bounds bounds,

        @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable
        BigDecimal likelyUsd,

        Limits worstCase,
        @Nullable Limits worstCaseOfJudges,
        Map<String, String> identity,
        List<FileLeftOutOfCapture> skipped,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Integer> looks) {}
