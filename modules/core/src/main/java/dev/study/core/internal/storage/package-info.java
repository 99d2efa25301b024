/**
 * A result on disk: its folder, its append-only journal, and the checksums, seal and signatures that show any change.
 */
package dev.study.core.internal.storage;
