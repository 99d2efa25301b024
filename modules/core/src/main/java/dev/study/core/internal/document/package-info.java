/** Parses users' YAML and JSON into trees that know their file and line, and collects every mistake with its fix. */
package dev.study.core.internal.document;
