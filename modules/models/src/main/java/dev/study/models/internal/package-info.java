/** Small helpers that the packages of the models module share. */
package dev.study.models.internal;
