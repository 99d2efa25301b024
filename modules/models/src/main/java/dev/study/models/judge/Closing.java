package dev.study.models.judge;

/** The instruction that ends the prompt, for each kind of question. */
public record Closing(String yesNo, String choice, String score) {
    public static final Closing DEFAULT = new Closing(
            "Reply with exactly one of the words Yes and No.",
            "Reply with one letter: that of the candidate that fits best.",
            "Reply with one letter: that of the level that fits best.");

    /** One instruction for every kind. */
    public static Closing of(String instruction) {
        return new Closing(instruction, instruction, instruction);
    }
}
