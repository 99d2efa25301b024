package dev.study.cli;

import dev.study.api.Measure;
import dev.study.report.CalibrationReport;
import dev.study.report.internal.CalibrationAndCampaignText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code study evaluation calibrate}: compares an evaluator's verdicts on samples with the known answers. */
@Command(
        name = "calibrate",
        description = "Compare an evaluator's verdicts on samples with their gold.",
        footer = CalibrateAndCampaignOptions.EXITS)
final class CalibrateVerb implements Verb {
    @Mixin
    CalibrateAndCampaignOptions options = new CalibrateAndCampaignOptions();

    @Option(names = "--recheck", description = "Run only the samples that it missed, and report them apart.")
    boolean recheck;

    @Mixin
    OutputFormatOption format = new OutputFormatOption();

    @Override
    public int run(CommandContext terminal) {
        CalibrationReport report = options.run(terminal, recheck, Measure::calibrate);
        if (format.json()) {
            terminal.json(report);
        } else {
            terminal.out().print(CalibrationAndCampaignText.of(report));
        }
        return CalibrateAndCampaignOptions.exit(terminal, report.progress());
    }
}
