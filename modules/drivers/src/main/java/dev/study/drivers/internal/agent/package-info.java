/** The built-in agent that runs a model or script arm: its prompts, history, summaries and loop of tool calls. */
package dev.study.drivers.internal.agent;
