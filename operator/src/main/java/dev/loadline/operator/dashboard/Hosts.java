package dev.loadline.operator.dashboard;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A page from elsewhere can point its own name at 127.0.0.1 and so read whatever a port-forward serves there. Its
 * requests then still carry that name, so a server on loopback answers only to names that always mean loopback.
 */
final class Hosts {
    private static final String LOOPBACK = "(?i)(([a-z0-9-]+\\.)?localhost\\.?|127(\\.[0-9]{1,3}){3}|\\[::1\\])";
    private static final Pattern HEADER = Pattern.compile(LOOPBACK + "(:[0-9]{1,5})?");

    private Hosts() {}

    static boolean namesLoopback(@Nullable String hostHeader) {
        return hostHeader != null && HEADER.matcher(hostHeader).matches();
    }
}
