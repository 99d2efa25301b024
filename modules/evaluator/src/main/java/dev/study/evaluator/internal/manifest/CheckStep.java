package dev.study.evaluator.internal.manifest;

import dev.study.evaluator.internal.request.ObservationRequest;
import java.util.List;

/** One request of a check, and what its fact must show. With no expectation, it must show success. */
public record CheckStep(ObservationRequest request, List<StepExpectation> expectations) {}
