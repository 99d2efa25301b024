package dev.study.report.internal;

import dev.study.report.Consumption;
import dev.study.spi.internal.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;

/**
 * What some rows of a report's usage come to. What is unknown is said, and never taken as 0.
 *
 * @param usd that of the rows which have a price
 * @param tokens as the meter counted them
 * @param priced whether {@code usd} covers every live call
 * @param ceilings whether some calls count at their ceilings, for want of a report
 * @param unmetered whether something may have been spent that Study could not see
 * @param copied the calls that were replayed or reused, and so cost nothing
 */
record SpendTotal(
        BigDecimal usd, long tokens, long calls, boolean priced, boolean ceilings, boolean unmetered, long copied) {
    static SpendTotal of(List<Consumption> rows) {
        return new SpendTotal(
                rows.stream()
                        .map(Consumption::usd)
                        .filter(Objects::nonNull)
                        .map(BigDecimal::new)
                        .reduce(BigDecimal.ZERO, BigDecimal::add),
                rows.stream().mapToLong(Consumption::charged).sum(),
                rows.stream().mapToLong(Consumption::calls).sum(),
                rows.stream().allMatch(row -> row.usd() != null || row.calls() == 0),
                rows.stream().anyMatch(row -> row.unknown() > 0),
                rows.stream().anyMatch(row -> row.unmetered() > 0),
                rows.stream().mapToLong(row -> row.replayed() + row.reused()).sum());
    }

    String money() {
        if (priced && !unmetered) {
            return (ceilings && usd.signum() > 0 ? "up to " : "") + NumberText.dollars(usd);
        }
        return usd.signum() == 0 ? (unmetered ? "unknown" : "no price") : NumberText.dollars(usd) + " and more";
    }

    /** What stands under the sum of money. */
    String detail() {
        return Text.count(calls, "call")
                + (ceilings ? ", up to " : ", ")
                + Text.count(tokens, "token")
                + (copied == 0 ? "" : "; " + NumberText.count(copied) + " replayed or reused")
                + (priced || usd.signum() == 0 ? "" : "; some had no price")
                + (unmetered ? "; some trials were unmetered" : "");
    }
}
