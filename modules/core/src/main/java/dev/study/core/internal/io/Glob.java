package dev.study.core.internal.io;

import java.nio.file.FileSystems;
import java.nio.file.PathMatcher;
import java.util.regex.PatternSyntaxException;

/** The one reading of a glob: {@code *} stays within a folder, and {@code **} stands for any folders, or for none. */
public final class Glob {
    private Glob() {}

    /**
     * Matches relative paths.
     *
     * @throws PatternSyntaxException if it is no glob
     */
    public static PathMatcher of(String glob) {
        // To the JDK, **/ is at least one folder. Its groups do not nest, so within braces that stays so.
        String pattern = glob.replaceFirst("^(\\./)+", "").replaceAll("\\*\\*/(?![^{]*})", "{**/,}");
        return FileSystems.getDefault().getPathMatcher("glob:" + pattern);
    }

    /** The same, and a folder's name stands for all that it holds, as in an arm's {@code keep}. */
    public static PathMatcher withContents(String glob) {
        return of(glob + (glob.endsWith("/") ? "**" : glob.contains("*") ? "" : "{,/**}"));
    }
}
