package dev.study.cli.viewer;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Two texts, each with what the other lacks marked. */
record TextDifferences(Markup before, Markup after) {
    /** The work grows with the square of the pieces. */
    private static final int MAX_PIECES = 4_000;

    /** Words, and for longer texts lines. */
    private static final List<Pattern> PIECES = List.of(
            Pattern.compile("(?s)[\\p{L}\\p{M}\\p{N}&&[^\\p{IsHan}]]+|\\s+|."), Pattern.compile("[^\\n]+\\n?|\\n"));

    /** Empty when even their lines are too many. */
    static Optional<TextDifferences> of(String before, String after) {
        for (Pattern piece : PIECES) {
            List<String> was = split(before, piece);
            List<String> is = split(after, piece);
            if (was.size() + is.size() <= MAX_PIECES) {
                List<AbstractDelta<String>> deltas = DiffUtils.diff(was, is).getDeltas();
                return Optional.of(new TextDifferences(
                        marked(
                                was,
                                deltas.stream().map(AbstractDelta::getSource).toList(),
                                "del"),
                        marked(is, deltas.stream().map(AbstractDelta::getTarget).toList(), "ins")));
            }
        }
        return Optional.empty();
    }

    private static List<String> split(String text, Pattern piece) {
        return piece.matcher(ShownText.indented(text).orElse(text))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static Markup marked(List<String> pieces, List<Chunk<String>> changed, String tag) {
        List<Object> children = new ArrayList<>();
        int done = 0;
        for (Chunk<String> chunk : changed) {
            if (chunk.size() > 0) {
                children.add(String.join("", pieces.subList(done, chunk.getPosition())));
                children.add(Markup.of(tag, String.join("", chunk.getLines())));
                done = chunk.getPosition() + chunk.size();
            }
        }
        children.add(String.join("", pieces.subList(done, pieces.size())));
        return Markup.of("pre", children);
    }
}
