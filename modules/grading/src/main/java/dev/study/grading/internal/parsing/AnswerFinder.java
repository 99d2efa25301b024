package dev.study.grading.internal.parsing;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds an output's answer and its rivals, without the key. A marked answer beats prose. */
public abstract class AnswerFinder<T> {
    private static final Pattern MARK = anyCase(
            "(?=[\\\\<#\\p{L}])(?<![a-z](?=[a-z]))(?:(?<box>\\\\(?:boxed|fbox) ?\\{)|(?<tag><(?:final|(?:final_?)?answer|choice)>|<\\|begin_of_box\\|>)|(?:(?m:^####(?=\\h*+[^\\n]{1,40}+\\s*+\\z|[^\\p{L}\\n]++$))"
                    + "|(?:\\b(?:answers?(?: choice| option)?|ans\\.?|svar|jawabannya|(?:opción|alternativa)(?= corr)|(?:correct|right|best|final|my) (?:option|choice|one)s?|antwort|réponse"
                    + "|respuesta|resposta|risposta|antwoord|odpowiedź|ответ|cevap|jawaban|đáp án)|答案|正确选项|答え|正解|정?답|คำตอบ|उत्तर|الإجابة|الجواب)"
                    + "(?: to [^.:\\n]{1,40}?)?(?: (?:corr?ec?t+[ae]|finale?|giusta|đúng|therefore|thus|then)|应该?)?[*_\"]*+"
                    + "(?:(?: (?:is|are|(?:would|must|should) be|ist|lautet|est|es|é|è|là|adalah)|'s)\\b|คือ|\\h*+[:：=–—→是为為は은는]|\\h-\\h|\\h*+(?=\\n)|(?= (?-i:\\(?[A-Z]\\b(?! [a-z]{2,}+ [a-z]))))"
                    + "|\\b(?:I|we)(?:'d|'ll| would| will)? (?:choose|pick|select|go with)(?= \\W*+(?:option|(?-i:[A-Z]\\b)))|[故题应]选|[选選][择擇]"
                    + "|\\b(?:actually|wait|no|correction|sorry)[,:.] (?:it's|it is|I meant?)\\b))"
                    + "(?:[\\s:：,*\\p{So}\\ufe0f]|\\b(?:therefore|thus|then|donc|clearly|definitely|probably|most likely|likely|actually)\\b)*+");
    private static final Pattern TAG_END = anyCase("</\\w++>|<\\|end_of_box\\|>");
    private static final Pattern CLAUSE_END = anyCase(
            "(?<![\\[$]|\\\\\\\\)\\n|[.!?](?=[\\s*]|$)|[。;](?<!\\\\;)(?! ?\\w\\W*+$)|,? (?:because|since|which|but|although|not)\\b|, or | \\((?=[^()]*+\\)\\W*+$)(?<=\\d.{2,12})");
    private static final Pattern DENIED = anyCase(
            "(?:\\b(?:wrong|incorrect|tempting|this|whether the)|(?:\\bnot|n't) (?:think|believe|say)(?: that)? the)(?: correct)? \\z");
    private static final Pattern SUPPOSED =
            anyCase("\\b(?:if|unless|had|otherwise|claims?|some|students|might|may)\\b[^.!?\\n]*+\\z");
    private static final Pattern NEXT_QUESTION =
            anyCase("\\n[\\h*#]*+(?:Q|Question|Problem|Human|User)(?: \\d++)?\\**+:");
    private static final Pattern CORRECTION = anyCase(
            "(?<=[.!?,;…—\\n])[\\h*(]*+(?:(?:but |oh,? )?wait|actually|sorry|oops|correction|no(?=[,.!])|hold on|I mean|hmm++|however"
                    + "|let me (?:re|double)\\w*+|my (?:mistake|bad)|edit|moment|nein|non(?=,)|attendez|pardon|perdón|espera|нет(?=,)"
                    + "|on (?:second thought|reflection)|(?:that|this|I)(?:'s| is| was) (?:wrong|incorrect)|I made an? (?:mistake|error)|scratch that)\\b|等等|不对，");
    private static final Pattern FINAL = anyCase(".final");
    private static final Pattern LIST = Pattern.compile("(?s)\\W{0,4}[A1][).:]\\W.*\\n\\W{0,4}[B2][).:]\\W");
    private static final Pattern HEDGE =
            anyCase("(?=[^.\\n]{0,80}?\\b(?:or|maybe|perhaps|possibly|could|might|also)\\b)[^.\\n]++");

    /** A model that loops can write millions of characters, of which only so many follow or make up its answer. */
    private static final int REACH = 2_000;

    /** In characters. A mark counts as 50 besides what it points to. */
    private static final int MOST_MARKED = 50_000;

    /** What a mark points to: all of a box or a tag, or else one clause. {@code rest} goes on from its start. */
    record Mark(int start, int end, String content, String rest, boolean boxed) {}

    private record Marked<T>(Mark mark, List<ParsedAnswer<T>> answers) {}

    /** What a mark gives outright. Nothing when it only leads into prose. */
    abstract List<ParsedAnswer<T>> marked(Mark mark);

    /** The answer of a text, by the conventions for prose, with its rivals. {@code lead} follows its last mark. */
    abstract List<ParsedAnswer<T>> unmarked(String text, String lead);

    /** The answer, and any rivals. Empty when the text has no candidate. */
    public List<ParsedAnswer<T>> find(String output) {
        String text = output.replace('\u2019', '\'').replace('\u2018', '\'');
        List<Marked<T>> stated = new ArrayList<>();
        List<Marked<T>> supposed = new ArrayList<>();
        String lead = "";
        Matcher found = MARK.matcher(text);
        for (int marked = 0, from = 0; found.find(); ) {
            if (marked >= MOST_MARKED) {
                throw new UngradableValueException(
                        "the output marks more than 1,000 answers, or fewer that are long", "use extract");
            }
            // A base model goes on to ask itself another question.
            Matcher next = NEXT_QUESTION.matcher(text).region(from, found.start());
            if (!stated.isEmpty() && next.find()) {
                text = text.substring(0, next.start());
                break;
            }
            from = found.start();
            Mark mark = mark(text, found);
            marked += 50 + mark.content().length();
            String before = text.substring(Math.max(0, from - 120), from);
            // A heading over numbered steps, or over all the options, marks none of them.
            boolean list =
                    found.group().contains("\n") && LIST.matcher(mark.rest()).lookingAt();
            if (mark.boxed() || !(list || DENIED.matcher(before).find())) {
                List<ParsedAnswer<T>> answers = marked(mark);
                if (answers.isEmpty() && found.group("tag") != null) {
                    answers = unmarked(mark.content(), mark.content());
                }
                lead = mark.content();
                if (!answers.isEmpty()) {
                    (!mark.boxed() && SUPPOSED.matcher(before).find() ? supposed : stated)
                            .add(new Marked<>(mark, answers));
                }
            }
        }
        return stated.isEmpty() && supposed.isEmpty()
                ? unmarked(text, lead)
                : withRivals(text, stated.isEmpty() ? supposed : stated);
    }

    private List<ParsedAnswer<T>> withRivals(String text, List<Marked<T>> marks) {
        Marked<T> last = marks.get(marks.size() - 1);
        List<ParsedAnswer<T>> answers = new ArrayList<>(last.answers());
        // The first mark stands beside the last, unless a box within it replaces it or the text corrects it.
        Marked<T> first = last;
        for (int i = marks.size() - 2; i >= 0; i--) {
            Mark earlier = marks.get(i).mark();
            Mark later = marks.get(i + 1).mark();
            String between = text.substring(earlier.start(), Math.min(text.length(), later.start() + 12));
            if (CORRECTION.matcher(between).find() || FINAL.matcher(between).find()) {
                break;
            }
            first = later.boxed() && later.start() < earlier.end() ? first : marks.get(i);
        }
        answers.addAll(first.answers());
        String after = text.substring(Math.min(text.length(), last.mark().end()));
        Matcher correction = CORRECTION.matcher(after);
        Matcher hedge = HEDGE.matcher(after);
        answers.addAll(unmarked(
                correction.find() ? after.substring(correction.start()) : hedge.lookingAt() ? hedge.group() : "", ""));
        return answers;
    }

    static Pattern anyCase(String pattern) {
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS);
    }

    /** Whether {@code ending}, which is short, is found just before a place. */
    static boolean follows(Pattern ending, String text, int at) {
        return ending.matcher(text)
                .useTransparentBounds(true)
                .region(Math.max(0, at - 24), at)
                .find();
    }

    static boolean precedes(Pattern start, String text, int at) {
        return start.matcher(text)
                .useTransparentBounds(true)
                .region(at, text.length())
                .lookingAt();
    }

    private static Mark mark(String text, Matcher found) {
        String rest = text.substring(found.end(), Math.min(text.length(), found.end() + REACH));
        int box = found.group("box") == null ? 0 : JsonFinder.afterClosing("{" + rest, 0) - 2;
        Matcher end = (found.group("tag") == null ? CLAUSE_END : TAG_END).matcher(rest);
        int length = box > 0 ? box : end.find() ? end.start() : rest.length();
        String content = rest.substring(0, length).strip();
        return new Mark(found.start(), found.end() + length, content, rest, box > 0);
    }
}
