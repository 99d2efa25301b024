package dev.study.evaluator.internal.manifest;

import dev.study.evaluator.internal.request.Request;
import java.util.List;

/** One request of a check, and what its fact must show. With no expectation, it must show success. */
public record Step(Request request, List<Expectation> expectations) {}
