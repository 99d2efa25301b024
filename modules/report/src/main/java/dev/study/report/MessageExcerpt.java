package dev.study.report;

/** Shortens an example message. The whole of it stays in its trial. */
final class MessageExcerpt {
    private static final int END = 200;

    private MessageExcerpt() {}

    /** Keeps both ends, since a program's last words usually name its error. */
    static String of(String message) {
        if (message.codePointCount(0, message.length()) <= 2 * END) {
            return message;
        }
        return message.substring(0, message.offsetByCodePoints(0, END))
                + " ... "
                + message.substring(message.offsetByCodePoints(message.length(), -END));
    }
}
