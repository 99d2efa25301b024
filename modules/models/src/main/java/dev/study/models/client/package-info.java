/**
 * A standalone client for Ollama, OpenAI and Anthropic servers. Each call sends one request, can be cancelled, and
 * returns a whole reply or throws.
 */
package dev.study.models.client;
