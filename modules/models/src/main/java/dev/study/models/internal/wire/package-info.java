/**
 * Codecs for the Ollama, OpenAI and Anthropic HTTP protocols. They encode and cap requests, and decode whole and
 * streamed replies.
 */
package dev.study.models.internal.wire;
