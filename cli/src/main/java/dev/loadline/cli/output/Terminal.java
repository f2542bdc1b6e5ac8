package dev.loadline.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.core.common.Texts;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.Map;

/** Where a command writes. Whatever passes through {@link #line} and {@link #note} stays text. */
public record Terminal(PrintWriter out, PrintWriter err, boolean colour, boolean animated) {
    public enum Colour {
        NONE(0),
        BOLD(1),
        RED(31),
        GREEN(32),
        YELLOW(33);

        private final int code;

        Colour(int code) {
            this.code = code;
        }
    }

    public static Terminal ofProcess(Map<String, String> env) {
        boolean capable = !"dumb".equals(env.get("TERM"));
        return new Terminal(
                new PrintWriter(System.out, false, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                capable && isOn("out") && env.getOrDefault("NO_COLOR", "").isEmpty(),
                capable && isOn("err"));
    }

    /** Whether the stream "out" or "err" is a terminal. The launcher tells us, since Java cannot. */
    private static boolean isOn(String stream) {
        return System.getProperty("loadline.terminal", "").contains(stream);
    }

    public void line(String text) {
        out.println(Texts.printable(text));
    }

    public void heading(String text) {
        out.println(paint(Texts.printable(text), Colour.BOLD));
    }

    /** On the standard error, after all that has been printed so far. */
    public void note(String text) {
        out.flush();
        err.println(Texts.printable(text));
    }

    /** What could not be read, which every command ends with. */
    public void notes(Collection<String> notes) {
        notes.forEach(note -> note("Note: " + note));
    }

    String paint(String text, Colour with) {
        return colour && with != Colour.NONE ? "\033[" + with.code + "m" + text + "\033[0m" : text;
    }
}
