package dev.study.report.internal;

import dev.study.core.internal.storage.ResultFolder;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.measure.BatchEvaluation;
import dev.study.evaluator.internal.measure.BudgetState;
import dev.study.evaluator.internal.measure.CampaignInventory;
import dev.study.evaluator.internal.measure.CampaignRunner;
import dev.study.evaluator.internal.measure.EvaluationSummary;
import dev.study.report.CampaignReport;
import dev.study.report.Rate;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Builds a campaign's report by counting the evaluator's verdicts. */
public final class CampaignReportBuilder {
    private CampaignReportBuilder() {}

    public static CampaignReport of(Path folder, CampaignRunner.State state) {
        CampaignInventory inventory = state.inventory();
        BudgetState budgetState = state.budget();
        Function<BatchEvaluation, String> group =
                run -> inventory.group(inventory.get(run.item()), budgetState).toString();
        return new CampaignReport(
                ResultFolder.FORMAT,
                folder.toString(),
                CalibrationAndCampaignRates.progress(budgetState, state.stop(), state.waiting()),
                inventory.frozen(budgetState).orElse(null),
                inventory.listed().stream()
                        .map(each -> new CampaignReport.Member(
                                each.id(),
                                inventory.lineage(each),
                                each.group().toString(),
                                inventory.group(each, budgetState).toString(),
                                inventory.duplicateOf(each).orElse(null)))
                        .toList(),
                state.leftOut(),
                CalibrationAndCampaignRates.pools(budgetState, group).stream()
                        .map(runs -> pass(runs, group.apply(runs.get(0)), inventory))
                        .toList());
    }

    private static CampaignReport.Pass pass(List<BatchEvaluation> runs, String group, CampaignInventory inventory) {
        Collection<List<EvaluationSummary>> lineages = runs.stream()
                .collect(Collectors.groupingBy(
                        run -> inventory.lineage(inventory.get(run.item())),
                        Collectors.mapping(BatchEvaluation::result, Collectors.toList())))
                .values();
        return new CampaignReport.Pass(
                runs.get(0).round(),
                group,
                runs.get(0).evaluator(),
                rate(lineages, Judgment.PASS),
                rate(lineages, Judgment.FAIL),
                rate(lineages, Judgment.INDETERMINATE),
                CalibrationAndCampaignRates.rate(lineages, each -> true, EvaluationSummary::broke, each -> false),
                CalibrationAndCampaignRates.cost(runs),
                runs.stream()
                        .map(run -> new CampaignReport.Assessed(
                                run.item(),
                                run.result().judgment(),
                                run.result().failureClass(),
                                run.path()))
                        .toList());
    }

    private static Rate rate(Collection<List<EvaluationSummary>> lineages, Judgment judgment) {
        return CalibrationAndCampaignRates.rate(
                lineages, each -> true, each -> !each.broke() && each.judgment() == judgment, EvaluationSummary::broke);
    }
}
