/**
 * Arms that run an adapter in a worker process, a new JVM or this JVM, and Study's side of the protocol that they
 * speak.
 */
package dev.study.drivers.internal.worker;
