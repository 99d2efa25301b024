package dev.study.report;

import com.fasterxml.jackson.annotation.JsonFormat;

/** A 95% interval. In JSON it is {@code [low, high]}. */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record Interval(double low, double high) {}
