package dev.loadline.cli.output;

import dev.loadline.api.Durations;
import dev.loadline.core.common.Words;
import java.time.Duration;

/** How far a wait has got, on the standard error. Where that is no terminal, it is one line at the start. */
public record ProgressBar(Terminal terminal, String title, Duration total) {
    private static final int WIDTH = 30;

    public void start() {
        if (!terminal.animated()) {
            terminal.note(title + " for " + Durations.format(total) + "...");
        }
    }

    public void show(Duration elapsed) {
        if (terminal.animated()) {
            int done = (int) Math.min(WIDTH, WIDTH * elapsed.toMillis() / Math.max(1, total.toMillis()));
            redraw("%s [%s%s] %s left"
                    .formatted(title, "#".repeat(done), ".".repeat(WIDTH - done), Words.age(total.minus(elapsed))));
        }
    }

    public void finish() {
        if (terminal.animated()) {
            redraw("");
        }
    }

    private void redraw(String text) {
        terminal.err().print("\r" + text + "\033[K");
        terminal.err().flush();
    }
}
