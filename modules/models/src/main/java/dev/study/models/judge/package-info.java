/** A judge that asks an Ollama model for one token, and reads its logprobs as the probabilities of the answers. */
package dev.study.models.judge;
