/** Shared helpers for JSON, digests, crash-safe files, the redaction of secrets, and text in messages. */
package dev.study.core.internal.io;
