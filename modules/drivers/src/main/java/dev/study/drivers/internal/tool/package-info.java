/** The tools that the built-in agent can call: commands and MCP servers. */
package dev.study.drivers.internal.tool;
