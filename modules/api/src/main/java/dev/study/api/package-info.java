/**
 * The entry point for Java programs. {@link dev.study.api.Study} declares and runs a study, and {@link
 * dev.study.api.Results} resumes and grades stored results.
 */
package dev.study.api;
