/** Where programs run: on the host, in a sandbox or in a container, behind one interface. */
package dev.study.process.internal.environment;
