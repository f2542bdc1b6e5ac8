package dev.loadline.cli.report;

import dev.loadline.core.common.Texts;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Markup. Every string that goes into it is escaped, so what comes from the cluster stays text. */
record Html(String markup) {
    static final Html EMPTY = new Html("");

    /** Each {@code %s} takes a part: markup as it is, a fraction to two places, and anything else as text. */
    @SuppressWarnings("AnnotateFormatMethod") // Its annotation is not on the class path.
    static Html of(String template, Object... parts) {
        return new Html(
                template.formatted(Arrays.stream(parts).map(Html::render).toArray()));
    }

    static Html join(Stream<Html> parts) {
        return new Html(parts.map(Html::markup).collect(Collectors.joining("\n")));
    }

    private static String render(Object part) {
        if (part instanceof Html html) {
            return html.markup;
        }
        if (part instanceof Double fraction) {
            return String.format(Locale.ROOT, "%.2f", fraction);
        }
        return Texts.printable(part.toString())
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }
}
