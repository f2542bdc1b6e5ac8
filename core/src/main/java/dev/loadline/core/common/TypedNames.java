package dev.loadline.core.common;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Names as people type them, or paste them from what kubectl prints. */
public final class TypedNames {
    private static final Map<String, String> SHORT_KINDS = Map.of(
            "deploy",
            "deployment",
            "sts",
            "statefulset",
            "ds",
            "daemonset",
            "rs",
            "replicaset",
            "cj",
            "cronjob",
            "po",
            "pod",
            "no",
            "node",
            "ns",
            "namespace");
    private static final Pattern KIND = Pattern.compile(
            "(deployment|statefulset|daemonset|replicaset|cronjob|job|rollout|pod|node|namespace)s?(\\.[a-z.]+)?");
    /** These objects are named after what they describe. */
    private static final Pattern STATS = Pattern.compile("wrs|nrs|(workload|node)resourcestats(\\.[a-z.]+)?");

    private TypedNames() {}

    /** In lower case, with one slash between its parts and each kind spelled out: {@code shop deploy/Web} is {@code shop/deployment/web}. */
    public static String path(String typed) {
        String[] parts = typed.strip().toLowerCase(Locale.ROOT).split("[/\\s]+", -1);
        return IntStream.range(0, parts.length)
                .filter(i -> i == parts.length - 1 || !STATS.matcher(parts[i]).matches())
                .mapToObj(i -> i == parts.length - 1 ? parts[i] : kind(parts[i]))
                .collect(Collectors.joining("/"));
    }

    public static String node(String typed) {
        return path(typed).replaceFirst("^node/", "");
    }

    public static String namespace(String typed) {
        return path(typed).replaceFirst("^namespace/", "");
    }

    /** Whether a {@link #path} is part of some spelling of the object's name. That is such as {@code Deployment/web} or {@code Pod/web-1}. */
    public static boolean finds(String path, String namespace, String kindAndName) {
        String full = kindAndName.toLowerCase(Locale.ROOT);
        String name = full.substring(full.indexOf('/') + 1);
        return Stream.of(full, full.replace('/', '-'), name)
                .anyMatch(spelling -> (namespace + "/" + spelling).contains(path));
    }

    private static String kind(String word) {
        Matcher kind = KIND.matcher(word);
        return kind.matches() ? kind.group(1) : SHORT_KINDS.getOrDefault(word, word);
    }
}
