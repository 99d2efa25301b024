package dev.study.cli;

import dev.study.api.Measure;
import dev.study.report.CalibrationReport;
import dev.study.report.internal.MeasurementText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code study evaluation calibrate}: compares an evaluator's verdicts on samples with the known answers. */
@Command(
        name = "calibrate",
        description = "Compare an evaluator's verdicts on samples with their gold.",
        footer = MeasurementOptions.EXITS)
final class CalibrateVerb implements Verb {
    @Mixin
    MeasurementOptions options = new MeasurementOptions();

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
            terminal.out().print(MeasurementText.of(report));
        }
        return MeasurementOptions.exit(terminal, report.progress());
    }
}
