package dev.loadline.core.common;

/** Resource versions of one kind are decimals that only grow, until etcd is restored from a backup. */
public final class ResourceVersions {
    private ResourceVersions() {}

    public static boolean isOlder(String version, String other) {
        return version.length() == other.length() ? version.compareTo(other) < 0 : version.length() < other.length();
    }

    public static String newer(String version, String other) {
        return isOlder(version, other) ? other : version;
    }
}
