/** Model providers as a study declares them: addresses, keys, prices, token limits, request policies and pins. */
package dev.study.models.internal.provider;
