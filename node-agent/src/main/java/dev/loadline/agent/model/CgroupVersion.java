package dev.loadline.agent.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Which cgroup hierarchies a host has mounted. */
public enum CgroupVersion {
    V1,
    V2,
    HYBRID,
    NONE;

    @JsonValue
    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }
}
