package dev.loadline.core.model.pod;

import java.util.Objects;

/** The object that makes a pod's replacement. */
public record ControllerId(String namespace, String kind, String name) {

    public static ControllerId of(PodView pod) {
        return new ControllerId(
                pod.namespace(),
                Objects.requireNonNullElse(pod.controllerKind(), ""),
                Objects.requireNonNullElse(pod.origin().controllerName(), ""));
    }

    /** The reverse of {@link #kindAndName}. */
    public static ControllerId parse(String namespace, String kindAndName) {
        int slash = kindAndName.indexOf('/');
        return new ControllerId(
                namespace, kindAndName.substring(0, Math.max(0, slash)), kindAndName.substring(slash + 1));
    }

    public String kindAndName() {
        return kind + "/" + name;
    }

    /** Revisions are told by their names: web-5d9c7b6f4 and web-7f8b are of web. */
    public String stem() {
        int dash = name.lastIndexOf('-');
        return dash < 0 ? name : name.substring(0, dash);
    }

    /** A Job has no number of replicas to keep, so it has no {@link ControllerState}. */
    public boolean isJob() {
        return kind.equals("Job");
    }

    public boolean owns(PodView pod) {
        return equals(of(pod));
    }
}
