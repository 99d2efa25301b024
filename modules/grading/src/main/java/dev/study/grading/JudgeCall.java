package dev.study.grading;

import dev.study.core.TrialId;
import dev.study.core.result.Call;

/** A request that a judge made about a trial's output. Its role is {@code judge}. */
public record JudgeCall(TrialId trial, Call call) {}
