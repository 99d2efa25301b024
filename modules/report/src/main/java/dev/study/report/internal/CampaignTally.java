package dev.study.report.internal;

import dev.study.core.internal.custody.ResultFolder;
import dev.study.evaluator.Judgment;
import dev.study.evaluator.internal.measure.Books;
import dev.study.evaluator.internal.measure.Campaigner;
import dev.study.evaluator.internal.measure.Inventory;
import dev.study.evaluator.internal.measure.Outcome;
import dev.study.evaluator.internal.measure.Run;
import dev.study.report.CampaignReport;
import dev.study.report.Rate;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Counts a campaign's verdicts. */
public final class CampaignTally {
    private CampaignTally() {}

    public static CampaignReport of(Path folder, Campaigner.State state) {
        Inventory inventory = state.inventory();
        Books books = state.books();
        Function<Run, String> group =
                run -> inventory.group(inventory.get(run.item()), books).toString();
        return new CampaignReport(
                ResultFolder.FORMAT,
                folder.toString(),
                Measuring.progress(books, state.stop(), state.waiting()),
                inventory.frozen(books).orElse(null),
                inventory.listed().stream()
                        .map(each -> new CampaignReport.Member(
                                each.id(),
                                inventory.lineage(each),
                                each.group().toString(),
                                inventory.group(each, books).toString(),
                                inventory.duplicateOf(each).orElse(null)))
                        .toList(),
                Measuring.pools(books, group).stream()
                        .map(runs -> pass(runs, group.apply(runs.get(0)), inventory))
                        .toList());
    }

    private static CampaignReport.Pass pass(List<Run> runs, String group, Inventory inventory) {
        Collection<List<Outcome>> lineages = runs.stream()
                .collect(Collectors.groupingBy(
                        run -> inventory.lineage(inventory.get(run.item())),
                        Collectors.mapping(Run::result, Collectors.toList())))
                .values();
        return new CampaignReport.Pass(
                runs.get(0).round(),
                group,
                runs.get(0).evaluator(),
                rate(lineages, Judgment.PASS),
                rate(lineages, Judgment.FAIL),
                rate(lineages, Judgment.INDETERMINATE),
                Measuring.rate(lineages, each -> true, Outcome::broke, each -> false),
                Measuring.cost(runs),
                runs.stream()
                        .map(run -> new CampaignReport.Assessed(
                                run.item(),
                                run.result().judgment(),
                                run.result().failureClass(),
                                run.path()))
                        .toList());
    }

    private static Rate rate(Collection<List<Outcome>> lineages, Judgment judgment) {
        return Measuring.rate(
                lineages, each -> true, each -> !each.broke() && each.judgment() == judgment, Outcome::broke);
    }
}
