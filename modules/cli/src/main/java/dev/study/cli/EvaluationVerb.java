package dev.study.cli;

import dev.study.core.StudyException;
import picocli.CommandLine.Command;

/** {@code study evaluation}: groups the evaluator's subcommands. */
@Command(
        description = "Work with the evaluator and its records.",
        subcommands = {
            EvaluationGuideVerb.class,
            EvaluationCheckVerb.class,
            EvaluationReplayVerb.class,
            EvaluationGroupVerb.class,
            CalibrateVerb.class,
            CampaignVerb.class
        })
final class EvaluationVerb implements Verb {
    @Override
    public int run(CommandContext terminal) {
        throw StudyException.config("study evaluation needs a subcommand\n  fix: see study evaluation --help");
    }
}
