/**
 * Hashes the files and folders that a study names, detects changes to them, and copies them. Credentials and generated
 * files are left out.
 */
package dev.study.process.internal.capture;
