package dev.loadline.operator.dashboard.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.core.common.EnumSpelling;
import dev.loadline.core.common.TypedNames;
import io.vertx.ext.web.RoutingContext;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A request's query. Spaces round a value make no difference, and a blank one is not given. */
public record QueryParameters(Map<String, String> parameters) {
    public static QueryParameters of(RoutingContext call) {
        Map<String, String> parameters = new LinkedHashMap<>();
        call.queryParams().forEach((name, value) -> parameters.merge(name, value.strip(), (a, b) -> a + "," + b));
        parameters.values().removeIf(String::isEmpty);
        return new QueryParameters(parameters);
    }

    /** Empty if it is not given. */
    public String text(String name) {
        return parameters.getOrDefault(name, "");
    }

    /** Kubernetes' names are in lower case, however they were typed. */
    public String lowerCase(String name) {
        return text(name).toLowerCase(Locale.ROOT);
    }

    /** The parameter {@code node}, also as {@code node/NAME}. */
    public String node() {
        return TypedNames.node(text("node"));
    }

    public <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
        Optional<E> choice = EnumSpelling.parse(type, text(name));
        if (choice.isEmpty() && !text(name).isEmpty()) {
            throw notOneOf(
                    name,
                    Arrays.stream(type.getEnumConstants()).map(EnumSpelling::of).toList());
        }
        return choice;
    }

    public RequestException notOneOf(String name, List<String> valid) {
        return RequestException.badRequest(
                "%s must be one of %s, not \"%s\".".formatted(name, String.join(", ", valid), text(name)));
    }

    public int page() {
        String page = parameters.getOrDefault("page", "1");
        if (!page.matches("[1-9][0-9]{0,5}")) {
            throw RequestException.badRequest("page must be a whole number from 1, not \"%s\".".formatted(page));
        }
        return Integer.parseInt(page);
    }

    /** The same, with one parameter changed, and back on the first page unless that is the one. */
    public QueryParameters with(String name, Object value) {
        var changed = new LinkedHashMap<>(parameters);
        changed.remove("page");
        changed.put(name, value.toString());
        return new QueryParameters(changed);
    }

    /** A link from the same page. */
    public String link() {
        return parameters.entrySet().stream()
                .map(entry ->
                        URLEncoder.encode(entry.getKey(), UTF_8) + "=" + URLEncoder.encode(entry.getValue(), UTF_8))
                .collect(Collectors.joining("&", "?", ""));
    }
}
