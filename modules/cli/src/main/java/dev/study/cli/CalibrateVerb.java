package dev.study.cli;

import dev.study.api.Measure;
import dev.study.report.CalibrationReport;
import dev.study.report.internal.MeasurementText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "calibrate",
        description = "Compare an evaluator's verdicts on samples with their gold.",
        footer = MeasureOptions.EXITS)
final class CalibrateVerb implements Verb {
    @Mixin
    MeasureOptions options = new MeasureOptions();

    @Option(names = "--recheck", description = "Run only the samples that it missed, and report them apart.")
    boolean recheck;

    @Mixin
    PlainOrJson format = new PlainOrJson();

    @Override
    public int run(Terminal terminal) {
        CalibrationReport report = options.run(terminal, recheck, Measure::calibrate);
        if (format.json()) {
            terminal.json(report);
        } else {
            terminal.out().print(MeasurementText.of(report));
        }
        return MeasureOptions.exit(terminal, report.progress());
    }
}
