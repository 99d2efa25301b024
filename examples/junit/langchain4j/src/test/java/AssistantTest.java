import dev.study.api.Study;
import dev.study.junit.StudyTests;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class AssistantTest {
    @TestFactory
    Stream<DynamicTest> knowsItsCapitals() {
        Study study = Study.from(Path.of("../study.yaml"))
                .arm("assistant", (goal, trial) -> {
                    // Only calls to this address are limited, recorded and replayed.
                    String gateway = trial.environment().get("STUDY_GATEWAY");
                    return Assistant.at(gateway).answer(goal.text());
                })
                .under(Path.of("target/study-results"));

        return StudyTests.run(study, Path.of("recording")).gates();
    }
}
