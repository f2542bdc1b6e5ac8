package dev.loadline.agent.monitor;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;

/**
 * The first group of a regex's first match, or the whole match if it has no group. RE2 takes time in proportion to the
 * text times the compiled program, so the program's size is what is bounded here.
 */
final class RegexExtractor implements Extractor {
    private static final int MAX_CHARACTERS = 1000;
    private static final int MAX_INSTRUCTIONS = 2000;
    private static final int MAX_ESTIMATED_INSTRUCTIONS = 20_000;
    private static final int MAX_GROUPS = 16;

    private static final Pattern COUNTED_REPEAT = Pattern.compile("(\\)|\\\\E)?\\{(\\d+)(?:,(\\d*))?\\}");
    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[a-zA-Z]*i");
    private static final Pattern BEYOND_ASCII = Pattern.compile("[^\\x00-\\x7f]|\\\\x\\{");
    private static final Pattern THOUSANDS = Pattern.compile(",\\d{3}(\\D|$)");

    private final Pattern pattern;

    RegexExtractor(String regex) throws MonitorException {
        if (regex.length() > MAX_CHARACTERS) {
            throw new MonitorException("extract.regex is longer than " + MAX_CHARACTERS + " characters");
        }
        // RE2/J 1.8 never returns from folding the case of a few letters, such as U+1C80.
        if (IGNORES_CASE.matcher(regex).find() && BEYOND_ASCII.matcher(regex).find()) {
            throw new MonitorException("extract.regex may use (?i) only with ASCII letters");
        }
        if (estimatedInstructions(regex) > MAX_ESTIMATED_INSTRUCTIONS) {
            throw tooLarge();
        }
        try {
            pattern = Pattern.compile(regex, Pattern.MULTILINE);
        } catch (PatternSyntaxException e) {
            throw new MonitorException("extract.regex is not valid RE2: " + e.getDescription());
        } catch (StackOverflowError e) {
            // The compiler recurses, and this runs on the caller's thread, which must survive any monitor.
            throw new MonitorException("extract.regex is nested too deeply");
        }
        if (pattern.programSize() > MAX_INSTRUCTIONS) {
            throw tooLarge();
        }
        if (pattern.groupCount() > MAX_GROUPS) {
            throw new MonitorException("extract.regex has more than " + MAX_GROUPS + " groups; only the first is used");
        }
    }

    @Override
    public double numberIn(String text) throws MonitorException {
        String searched = text.replace("\r\n", "\n");
        Matcher match = pattern.matcher(searched);
        if (!match.find()) {
            // wc and its kind pad their numbers on some systems, which a regex that starts with ^ does not expect.
            searched = searched.strip();
            match = pattern.matcher(searched);
            if (!match.find()) {
                throw new MonitorException("extract.regex matches nothing");
            }
        }
        int group = Math.min(1, pattern.groupCount());
        String captured = match.group(group);
        if (captured == null) {
            throw new MonitorException("extract.regex matches, but not with its first group");
        }
        // (\d+) would read 1,234 as 1. A regex that goes on to match the comma shows that it parts two fields.
        if (match.end(group) == match.end()
                && THOUSANDS.matcher(searched.substring(match.end())).lookingAt()) {
            throw NumberText.ambiguous("the regex's match");
        }
        return NumberText.parse(captured, "the regex's match");
    }

    /**
     * Compiling unrolls counted repeats, so ((a{999}){999}){999} would fill the heap before its size could be asked.
     * This errs on the high side: it takes each repeated group to hold the whole regex.
     */
    private static double estimatedInstructions(String regex) {
        double flat = regex.length();
        double copies = 1;
        Matcher repeat = COUNTED_REPEAT.matcher(regex);
        while (repeat.find()) {
            String upper = repeat.group(3);
            double count = Double.parseDouble(upper == null || upper.isEmpty() ? repeat.group(2) : upper);
            if (repeat.group(1) == null) {
                flat += count;
            } else {
                copies *= Math.max(1, count);
            }
        }
        return flat * copies;
    }

    private static MonitorException tooLarge() {
        return new MonitorException("extract.regex repeats too much; use + or * in place of large {n} counts");
    }
}
