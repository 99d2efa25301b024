package dev.study.report;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Ranks arms that ran different scenarios. Their scores cannot be set side by side, so an arm that is shown worse than
 * fewer others comes first. An arm that is worse than one which was dropped later is worse than what that lost to.
 */
final class StagedRanking {
    private final List<Score> scores;
    /** By arm, all that it is shown to be worse than. */
    private final Map<String, Set<String>> above = new HashMap<>();

    StagedRanking(List<Score> scores, List<Comparison> comparisons) {
        this.scores = scores;
        Map<String, List<String>> lostTo = new HashMap<>();
        for (Comparison pair : comparisons) {
            if (pair.verdict().hasWinner()) {
                boolean better = pair.verdict() == Comparison.Verdict.BETTER;
                lostTo.computeIfAbsent(better ? pair.baseline() : pair.arm(), loser -> new ArrayList<>())
                        .add(better ? pair.arm() : pair.baseline());
            }
        }
        for (Score score : scores) {
            Set<String> found = new HashSet<>();
            for (Deque<String> next = new ArrayDeque<>(List.of(score.arm())); !next.isEmpty(); ) {
                lostTo.getOrDefault(next.pop(), List.of()).stream()
                        .filter(found::add)
                        .forEach(next::push);
            }
            above.put(score.arm(), found);
        }
    }

    private Set<String> above(Score score) {
        return above.getOrDefault(score.arm(), Set.of());
    }

    List<Rank> ranks() {
        Comparator<Score> order = Comparator.comparingInt(
                        (Score score) -> above(score).size())
                .thenComparingDouble(score -> -score.lower());
        List<Score> ranked = scores.stream().sorted(order).toList();
        List<Rank> ranks = new ArrayList<>();
        for (int i = 0; i < ranked.size(); i++) {
            Score score = ranked.get(i);
            boolean level = i > 0 && order.compare(score, ranked.get(i - 1)) == 0;
            ranks.add(new Rank(
                    level ? ranks.get(i - 1).rank() : i + 1,
                    score.arm(),
                    above(score).contains(ranked.get(0).arm())));
        }
        return List.copyOf(ranks);
    }

    /** The one arm that is shown worse than no other, if there are others. */
    @Nullable
    String best() {
        List<Score> unbeaten =
                scores.stream().filter(score -> above(score).isEmpty()).toList();
        return unbeaten.size() == 1 && scores.size() > 1 ? unbeaten.get(0).arm() : null;
    }
}
