/** Reads and runs the long-lived services of a delivery, each in a sandbox of its own. */
package dev.study.process.internal.services;
