package dev.study.grading.internal.assertion;

import dev.study.core.internal.plugin.BuiltInExtension;
import dev.study.core.internal.plugin.ExtensionPoint;

/** An extension that adds some of Study's own kinds of assertion. */
public interface BuiltInAssertions extends BuiltInExtension {
    GraderKindRegistry addTo(GraderKindRegistry kinds, AssertionEnvironment services);

    @Override
    default ExtensionPoint point() {
        return ExtensionPoint.ASSERTION;
    }
}
