package dev.study.spi;

/** A file or link in a captured folder that is neither hashed nor copied. Its path is relative to the declaration. */
public record FileLeftOutOfCapture(String path, String why) {}
