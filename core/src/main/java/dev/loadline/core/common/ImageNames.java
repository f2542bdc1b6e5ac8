package dev.loadline.core.common;

import java.util.List;

/** A pod and a node may spell the name of one image differently. */
public final class ImageNames {
    /** What a runtime puts before a short name, in that order. */
    private static final List<String> IMPLIED_PREFIXES = List.of("docker.io/", "library/");

    private ImageNames() {}

    /** Without the implied prefixes, and with its digest, or else its tag, or else {@code latest}. Interned. */
    public static String normalized(String image) {
        String name = image;
        for (String prefix : IMPLIED_PREFIXES) {
            name = name.startsWith(prefix) ? name.substring(prefix.length()) : name;
        }
        int digest = name.indexOf('@');
        String tagged = digest < 0 ? name : name.substring(0, digest);
        int tag = tagged.indexOf(':', tagged.lastIndexOf('/') + 1);
        if (digest >= 0) {
            return ((tag < 0 ? tagged : tagged.substring(0, tag)) + name.substring(digest)).intern();
        }
        return (tag < 0 ? name + ":latest" : name).intern();
    }
}
