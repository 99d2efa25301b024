/** Runs one evaluation from start to finish, or decides a stored one again. */
package dev.study.evaluator.internal.run;
