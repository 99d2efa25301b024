/** A manifest's {@code prepare}: the commands that install a delivery, and the package settings that they are given. */
package dev.study.evaluator.internal.prepare;
