package dev.loadline.operator.dashboard.query;

import dev.loadline.core.common.Requirement;
import dev.loadline.core.common.Requirement.Operator;
import dev.loadline.core.common.Selector;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A label selector as {@code kubectl --selector} takes it. */
public final class LabelSelectorParser {
    private static final String KEY = "([\\w./-]++)";
    private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(",(?![^()]*+\\))");
    private static final Pattern PRESENCE = Pattern.compile("(!?)\\s*+" + KEY);

    /** The colon is for a label pasted from YAML. */
    private static final Pattern EQUALITY = Pattern.compile(KEY + "\\s*+(==?|:|!=)\\s*+([\\w.-]*+)");

    private static final Pattern COMPARISON = Pattern.compile(KEY + "\\s*+([<>])\\s*+([0-9]++)");
    private static final Pattern MEMBERSHIP = Pattern.compile(KEY + "\\s++(?i:(in|notin))\\s*+\\(([\\w\\s.,-]*+)\\)");

    private LabelSelectorParser() {}

    public static Selector parse(String text) {
        return new Selector(COMMA_OUTSIDE_BRACKETS
                .splitAsStream(text.replaceAll("[\"']", ""))
                .map(String::strip)
                .filter(term -> !term.isEmpty())
                .map(LabelSelectorParser::requirement)
                .toList());
    }

    private static Requirement requirement(String term) {
        Matcher match = PRESENCE.matcher(term);
        if (match.matches()) {
            var operator = match.group(1).isEmpty() ? Operator.EXISTS : Operator.DOES_NOT_EXIST;
            return new Requirement(match.group(2), operator, Set.of());
        }
        if (match.usePattern(EQUALITY).matches()) {
            return withValues(match, match.group(2).equals("!=") ? Operator.NOT_IN : Operator.IN);
        }
        if (match.usePattern(COMPARISON).matches()) {
            return withValues(match, match.group(2).equals(">") ? Operator.GT : Operator.LT);
        }
        if (match.usePattern(MEMBERSHIP).matches()) {
            return withValues(match, match.group(2).equalsIgnoreCase("in") ? Operator.IN : Operator.NOT_IN);
        }
        throw RequestException.badRequest(
                "\"%s\" is not a label selector. Write key=value, key!=value, key, !key or key in (a, b), with commas between."
                        .formatted(term));
    }

    private static Requirement withValues(Matcher match, Operator operator) {
        Set<String> values =
                Arrays.stream(match.group(3).split(",", -1)).map(String::strip).collect(Collectors.toSet());
        return new Requirement(match.group(1), operator, values);
    }
}
