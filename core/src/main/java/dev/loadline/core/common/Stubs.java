package dev.loadline.core.common;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import org.jspecify.annotations.Nullable;

/** Objects that hold only a name. Given one to patch, Fabric8 does not read the object first. */
public final class Stubs {
    private Stubs() {}

    public static <T extends HasMetadata> T named(T blank, @Nullable String namespace, String name) {
        blank.setMetadata(new ObjectMeta());
        blank.getMetadata().setNamespace(namespace);
        blank.getMetadata().setName(name);
        return blank;
    }
}
