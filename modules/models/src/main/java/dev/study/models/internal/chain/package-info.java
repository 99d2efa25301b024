/**
 * The path of every model call in a trial: admission by the meter, resending, masking of keys, recording and replay.
 */
package dev.study.models.internal.chain;
