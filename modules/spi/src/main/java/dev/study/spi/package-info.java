/**
 * What a plug-in compiles against: the parts of a study file with their places, the mistakes found in them, and the
 * extension interfaces.
 */
package dev.study.spi;
