/** Containers and their images, through the {@code podman} or {@code docker} command. */
package dev.study.process.internal.container;
