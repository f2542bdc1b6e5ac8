package dev.loadline.operator.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.Objects;

/** The dashboard's files on the class path. */
final class Resources {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

    private Resources() {}

    /** By path. Only these are served, so no request ever names a file. */
    static Map<String, Reply> assets() {
        return Map.of(
                "/assets/style.css", asset("text/css", "/dashboard/style.css"),
                "/assets/live.js", asset("text/javascript", "/dashboard/live.js"),
                "/assets/charts.js", asset("text/javascript", "/dashboard/charts.js"),
                "/assets/icon.svg", asset("image/svg+xml", "/dashboard/icon.svg"),
                "/assets/uplot.css", asset("text/css", UPLOT + "uPlot.min.css"),
                "/assets/uplot.js", asset("text/javascript", UPLOT + "uPlot.iife.min.js"));
    }

    static String template(String name) {
        return read("/dashboard/pages/" + name + ".html");
    }

    private static Reply asset(String contentType, String resource) {
        return new Reply(HttpURLConnection.HTTP_OK, contentType, read(resource));
    }

    private static String read(String resource) {
        try (InputStream in = Resources.class.getResourceAsStream(resource)) {
            return new String(Objects.requireNonNull(in, resource).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
