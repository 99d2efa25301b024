package dev.study.cli;

import dev.study.report.CampaignReport;
import dev.study.report.internal.MeasurementText;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "campaign", description = "Assess many deliveries under one budget.", footer = MeasureOptions.EXITS)
final class CampaignVerb implements Verb {
    @Mixin
    MeasureOptions options = new MeasureOptions();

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
    PlainOrJson format = new PlainOrJson();

    @Override
    public int run(Terminal terminal) {
        CampaignReport report =
                options.run(terminal, recheck, (measure, out) -> measure.campaign(out, holdouts, consumed));
        if (format.json()) {
            terminal.json(report);
        } else {
            terminal.out().print(MeasurementText.of(report));
        }
        return MeasureOptions.exit(terminal, report.progress());
    }
}
