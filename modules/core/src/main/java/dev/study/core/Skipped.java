package dev.study.core;

/** Something in a captured folder that is neither hashed nor copied, by its path relative to the declaration. */
public record Skipped(String path, String why) {}
