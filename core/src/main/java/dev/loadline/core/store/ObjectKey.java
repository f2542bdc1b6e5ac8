package dev.loadline.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.core.usage.WorkloadId;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/** The namespace and name of a WorkloadResourceStats. */
record ObjectKey(String namespace, String name) {
    private static final Pattern KIND_AND_NAME =
            Pattern.compile("[A-Za-z0-9]+/[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*");
    private static final Pattern OTHER_CHARACTERS = Pattern.compile("[^a-z0-9]+");
    private static final int MAX_LENGTH = 253;
    private static final int READABLE_LENGTH = 50;
    private static final int HASH_LENGTH = 12;

    /** The kind and name in lower case. If they do not make a valid name as they are, a hash keeps it unique. */
    static ObjectKey of(WorkloadId workload) {
        String key = workload.name();
        String lower = key.toLowerCase(Locale.ROOT);
        if (key.length() <= MAX_LENGTH && KIND_AND_NAME.matcher(key).matches()) {
            return new ObjectKey(workload.namespace(), lower.replace('/', '-'));
        }
        String readable = OTHER_CHARACTERS.matcher(lower).replaceAll("-");
        String digest = UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).toString();
        String name = readable.substring(0, Math.min(readable.length(), READABLE_LENGTH)) + "-"
                + digest.substring(digest.length() - HASH_LENGTH);
        return new ObjectKey(workload.namespace(), name.replaceAll("-+", "-").replaceFirst("^-", ""));
    }

    /** From {@code namespace/name}. */
    static ObjectKey parse(String key) {
        int slash = key.indexOf('/');
        return new ObjectKey(key.substring(0, Math.max(0, slash)), key.substring(slash + 1));
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
