package dev.study.evaluator.internal.agent;

import dev.study.core.Exchange;
import dev.study.core.Failure;
import dev.study.core.FailureException;
import dev.study.core.internal.driver.ModelCallContext;
import dev.study.core.meter.Source;
import dev.study.models.chat.Chat;
import dev.study.models.chat.Message;
import dev.study.models.chat.Reply;
import dev.study.models.internal.chain.ModelCallChain;
import dev.study.models.internal.chain.PreparedRequest;
import dev.study.models.internal.chain.ResponseListener;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Shows screenshots to a judge that is a model. Nothing says beforehand whether a model can see, so they are sent until
 * its provider or the budget refuses them, and the turn then goes on without.
 */
final class JudgeScreenshots {
    private static final Pattern ABOUT_IMAGES = Pattern.compile("(?i)image|multimodal|vision");
    private static final String UNSEEN = "\n[You cannot be shown these. What only a picture shows is unknown to you.]";

    /** For one screenshot. Most models count a few thousand; GPT-4o mini, which counts the most, up to 48,169. */
    private static final long MOST_TOKENS = 50_000;

    private final Map<String, Message.Image> waiting = new LinkedHashMap<>();
    private final ModelCallContext trial;
    private boolean refused;

    JudgeScreenshots(ModelCallContext trial) {
        this.trial = trial;
    }

    void add(String ref, Message.Image image) {
        waiting.put(ref, image);
    }

    /** A message of its own with those that were added since the last one, since a tool's result holds only text. */
    List<Message> take() {
        List<Message> message = waiting.isEmpty()
                ? List.of()
                : List.of(new Message.User(
                        "The screenshots of " + String.join(", ", waiting.keySet()) + ", in that order.",
                        List.copyOf(waiting.values())));
        waiting.clear();
        return message;
    }

    Reply ask(Chat chat, Function<Chat, PreparedRequest> prepare, ModelCallChain chain) {
        List<Message> words = new ArrayList<>(chat.messages());
        words.replaceAll(each -> images(each) > 0 ? new Message.User(((Message.User) each).text() + UNSEEN) : each);
        PreparedRequest unseen = prepare.apply(
                new Chat(chat.model(), chat.system(), words, chat.tools(), chat.schema(), chat.options()));
        long images =
                chat.messages().stream().mapToLong(JudgeScreenshots::images).sum();
        if (!refused && images > 0) {
            PreparedRequest request =
                    prepare.apply(chat).withPromptAtMost(unseen.promptBound(Long.MAX_VALUE) + images * MOST_TOKENS);
            refused = trial.refusal(request.ask(trial.bounds().nested().request(), Source.LIVE))
                    .isPresent();
            try {
                if (!refused) {
                    return chain.call(request, new Refusals());
                }
            } catch (FailureException e) {
                if (!refused) {
                    throw e;
                }
            }
        }
        return chain.call(unseen, ResponseListener.NONE);
    }

    private static int images(Message message) {
        return message instanceof Message.User user ? user.images().size() : 0;
    }

    /** An error that had another cause comes again without the images, and then ends the turn. */
    private final class Refusals implements ResponseListener {
        @Override
        public void received(Map<String, String> headers, byte[] lines) {}

        @Override
        public boolean handles(Exchange exchange, Failure failure) {
            refused = true;
            return true;
        }

        /** Local servers refuse an image with a status of 500, which would be waited out as an outage. */
        @Override
        public void held(Failure why) {
            if (ABOUT_IMAGES.matcher(why.message()).find()) {
                refused = true;
                throw new FailureException(why);
            }
        }
    }
}
