package dev.loadline.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A command line, split into kubectl's flags for connecting and the rest. That is done by hand, so that kubectl can start
 * while picocli does.
 *
 * @param forKubectl in the order given, each as one word
 */
record ConnectionFlags(List<String> forKubectl, List<String> rest) {
    static final List<String> WITH_FILE =
            List.of("--kubeconfig", "--certificate-authority", "--client-certificate", "--client-key", "--cache-dir");
    static final List<String> WITH_TEXT = List.of(
            "--context",
            "--cluster",
            "--user",
            "--server",
            "--token",
            "--username",
            "--password",
            "--as",
            "--as-group",
            "--as-uid",
            "--as-user-extra",
            "--proxy-url",
            "--tls-server-name");
    static final List<String> SWITCHES =
            List.of("--insecure-skip-tls-verify", "--disable-compression", "--match-server-version");

    /** A flag that lacks its value stays with the rest. */
    static ConnectionFlags split(List<String> words) {
        var split = new ConnectionFlags(new ArrayList<>(), new ArrayList<>());
        for (var next = words.iterator(); next.hasNext(); ) {
            String word = longForm(next.next());
            String name = word.split("=", 2)[0];
            if (SWITCHES.contains(name) || (takesValue(name) && !name.equals(word))) {
                split.forKubectl.add(word);
            } else if (takesValue(name) && next.hasNext()) {
                split.forKubectl.add(name + "=" + next.next());
            } else {
                split.rest.add(word);
            }
        }
        return split;
    }

    static boolean takesValue(String flag) {
        return WITH_FILE.contains(flag) || WITH_TEXT.contains(flag);
    }

    /** The server or cluster that replaces the context's. */
    @Nullable
    String cluster() {
        return forKubectl.stream()
                .filter(flag -> flag.startsWith("--server=") || flag.startsWith("--cluster="))
                .map(flag -> flag.split("=", 2)[1])
                .reduce((earlier, later) -> later)
                .orElse(null);
    }

    /** -s is the only short one. A slip such as -sort-by names no server. */
    private static String longForm(String word) {
        return word.matches("-s(=.*|.*:.*)?") ? "--server" + word.substring(2).replaceFirst("^=?(?=.)", "=") : word;
    }
}
