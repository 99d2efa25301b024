/** Starts, verifies and stops a private Ollama daemon, and checks that models have their pinned digests. */
package dev.study.models.ollama;
