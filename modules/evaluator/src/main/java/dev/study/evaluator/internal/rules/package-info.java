/** Requirements, obligations and facts, and the rules that turn the judgments of leaf obligations into a decision. */
package dev.study.evaluator.internal.rules;
