package dev.study.evaluator.internal.browser;

import static java.util.Objects.requireNonNullElse;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.TimeoutError;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import com.microsoft.playwright.options.WaitForSelectorState;
import dev.study.core.internal.io.Json;
import dev.study.evaluator.internal.request.ObservationRefusedException;
import dev.study.evaluator.internal.request.ObservationRequest;
import dev.study.evaluator.internal.request.Upload;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and uses the elements of one page, as a person would. */
final class BrowserTab {
    private static final String UNUSABLE = "was not there to be used";
    private static final String TOGGLES = "input[type=checkbox], input[type=radio]";

    private final Page page;

    BrowserTab(Page page) {
        this.page = page;
    }

    /** How the page fell short, if it did. */
    Optional<String> perform(ObservationRequest.Browse step, Upload.FileSource files)
            throws IOException, ObservationRefusedException {
        String value = requireNonNullElse(step.value(), "");
        ObservationRequest.Element element = step.element();
        if (step.action().equals("wait")) {
            Locator sought = sought(element, value);
            return await(step, "did not appear", () -> visible(sought).first().waitFor());
        } else if (element != null) {
            return switch (step.action()) {
                case "click", "download" -> click(step, locate(element));
                case "fill" -> fill(step, visible(locate(element)), List.of(value));
                case "select" -> fill(step, visible(locate(element)), step.options());
                case "upload" -> upload(step, locate(element), files);
                default -> press(step, element, value);
            };
        } else if (step.action().equals("press")) {
            page.keyboard().press(value);
        }
        return Optional.empty();
    }

    private Locator sought(ObservationRequest.@Nullable Element element, String text) {
        if (element == null) {
            return new PageTextMatcher(text).on(page);
        }
        return text.isEmpty() ? locate(element) : new PageTextMatcher(text).in(locate(element));
    }

    /**
     * A trial click comes first and has no effect, so that a timeout leaves no doubt about whether the element was
     * clicked.
     */
    private Optional<String> click(ObservationRequest.Browse step, Locator found) {
        // The browser draws the list of a select itself, so there is nothing in the page to click.
        Locator option = found.and(page.locator("select option"));
        if (option.count() == 1) {
            return await(
                    step,
                    UNUSABLE,
                    () -> option.locator("xpath=ancestor::select").selectOption(option.elementHandle()));
        }
        Locator element = visible(found);
        Optional<String> unmet = await(step, UNUSABLE, () -> element.click(new Locator.ClickOptions().setTrial(true)));
        if (unmet.isEmpty()) {
            element.click();
            return unmet;
        }
        // A styled checkbox is hidden, and a person clicks its label.
        Locator toggle = (element.count() > 0 ? element : found).and(page.locator(TOGGLES));
        if (toggle.count() != 1) {
            return unmet;
        }
        String id = Json.string(requireNonNullElse(toggle.getAttribute("id"), ""));
        Locator label = visible(toggle.locator("xpath=ancestor::label").or(page.locator("label[for=" + id + "]")));
        return label.count() > 0 ? click(step, label.first()) : unmet;
    }

    private Optional<String> fill(ObservationRequest.Browse step, Locator element, List<String> values) {
        Optional<String> unmet = awaitEnabled(step, element);
        if (unmet.isPresent()) {
            return unmet;
        }
        if (step.action().equals("select")
                || element.and(page.locator("select")).count() > 0) {
            return await(
                    step,
                    "had no option " + Text.quote(String.join(", ", values)),
                    () -> element.selectOption(values.toArray(String[]::new)));
        }
        element.fill(values.get(0));
        return unmet;
    }

    /** The element is a file input, which is often hidden, or whatever opens the file chooser when it is clicked. */
    private Optional<String> upload(ObservationRequest.Browse step, Locator found, Upload.FileSource source)
            throws IOException, ObservationRefusedException {
        FilePayload[] files = new FilePayload[step.files().size()];
        for (int i = 0; i < files.length; i++) {
            Upload file = step.files().get(i);
            files[i] = new FilePayload(file.filename(), file.contentType(), file.bytes(source));
        }
        Optional<String> unmet = awaitEnabled(step, found);
        if (unmet.isPresent()) {
            return unmet;
        }
        if (found.and(page.locator("input[type=file]")).count() > 0) {
            found.setInputFiles(files);
            return unmet;
        }
        return await(
                step,
                "opened no file chooser",
                () -> page.waitForFileChooser(found::click).setFiles(files));
    }

    private Optional<String> press(ObservationRequest.Browse step, ObservationRequest.Element named, String key) {
        Locator found = locate(named);
        // These take keys even when they have no size.
        Locator element = named.ref() == null
                ? visible(found).or(found.and(page.locator("html, body, " + TOGGLES)))
                : visible(found);
        Optional<String> unmet = awaitEnabled(step, element);
        if (unmet.isEmpty()) {
            element.press(key);
        }
        return unmet;
    }

    /** The keyboard reaches an element that the pointer cannot, such as a field under its floating label. */
    private Optional<String> awaitEnabled(ObservationRequest.Browse step, Locator element) {
        return await(
                step,
                UNUSABLE,
                () -> element.and(page.locator("css=:not(:disabled, [aria-disabled=true])"))
                        .waitFor(new Locator.WaitForOptions().setState(WaitForSelectorState.ATTACHED)));
    }

    private static Optional<String> await(ObservationRequest.Browse step, String shortfall, Runnable wait) {
        try {
            wait.run();
            return Optional.empty();
        } catch (TimeoutError e) {
            return Optional.of(describe(step) + " " + shortfall + " within "
                    + step.timeout().millis() + " ms");
        }
    }

    private static String describe(ObservationRequest.Browse step) {
        List<String> words = new ArrayList<>();
        ObservationRequest.Element element = step.element();
        if (element != null) {
            words.add("the " + requireNonNullElse(element.role(), "element"));
            Stream.of(element.name(), element.css(), element.ref())
                    .filter(Objects::nonNull)
                    .forEach(word -> words.add(Text.quote(word)));
        }
        if (step.action().equals("wait") && step.value() != null) {
            words.add((element == null ? "the text " : "with the text ") + Text.quote(step.value()));
        }
        return String.join(" ", words);
    }

    private static Locator visible(Locator locator) {
        return locator.filter(new Locator.FilterOptions().setVisible(true));
    }

    private Locator locate(ObservationRequest.Element element) {
        if (element.ref() != null) {
            return page.getByRef(element.ref());
        }
        if (element.role() == null) {
            return page.locator("css=" + element.css());
        }
        var options = new Page.GetByRoleOptions();
        return page.getByRole(
                AriaRole.valueOf(element.role().toUpperCase(Locale.ROOT)),
                element.name() == null
                        ? options
                        : options.setName(element.name()).setExact(true));
    }
}
