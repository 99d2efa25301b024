/** Runs untrusted programs on Linux under bubblewrap, with chosen mounts, relayed ports and resource limits. */
package dev.study.process.internal.sandbox;
