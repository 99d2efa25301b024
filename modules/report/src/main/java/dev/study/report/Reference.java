package dev.study.report;

/** A grading of a stored result. */
public record Reference(String result, String path, String grading) {}
