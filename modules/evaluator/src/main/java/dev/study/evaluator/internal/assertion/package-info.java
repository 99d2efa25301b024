/** The assertion by which a study has the evaluator judge a trial's files, and what its agents may spend. */
package dev.study.evaluator.internal.assertion;
