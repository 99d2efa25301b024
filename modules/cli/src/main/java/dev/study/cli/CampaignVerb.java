package dev.study.cli;

import dev.study.report.CampaignReport;
import dev.study.report.internal.CalibrationAndCampaignText;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code study evaluation campaign}: evaluates many deliveries under one budget. */
@Command(
        name = "campaign",
        description = "Assess many deliveries under one budget.",
        footer = CalibrateAndCampaignOptions.EXITS)
final class CampaignVerb implements Verb {
    @Mixin
    CalibrateAndCampaignOptions options = new CalibrateAndCampaignOptions();

    @Option(names = "--holdouts", description = "Go on to the holdouts, which freezes the evaluator.")
    boolean holdouts;

    @Option(
            names = "--consumed",
            paramLabel = "ID",
            split = ",",
            description = "A holdout that led to a change of the evaluator.")
    List<String> consumed = new ArrayList<>();

    @Option(names = "--recheck", description = "Run only infrastructure and protocol failures, and report them apart.")
    boolean recheck;

    @Mixin
    OutputFormatOption format = new OutputFormatOption();

    @Override
    public int run(CommandContext terminal) {
        CampaignReport report =
                options.run(terminal, recheck, (measure, out) -> measure.campaign(out, holdouts, consumed));
        if (format.json()) {
            terminal.json(report);
        } else {
            terminal.out().print(CalibrationAndCampaignText.of(report));
        }
        return CalibrateAndCampaignOptions.exit(terminal, report.progress());
    }
}
