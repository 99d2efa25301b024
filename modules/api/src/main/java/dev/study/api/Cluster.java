package dev.study.api;

/** Other machines that run trials and grade them. The {@code study-temporal} module gives one: do not implement it. */
public interface Cluster {}
