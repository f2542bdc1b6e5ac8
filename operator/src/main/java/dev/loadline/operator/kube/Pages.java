package dev.loadline.operator.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import java.util.function.Consumer;
import java.util.function.Function;

/** Lists for the hooks, which have no informers. */
public final class Pages {
    private static final long PAGE_SIZE = 200;

    private Pages() {}

    /** The action must be quick, or the list's continue token expires. */
    public static <T extends HasMetadata> void each(
            Function<ListOptions, ? extends KubernetesResourceList<T>> list, Consumer<T> action) {
        String next = null;
        do {
            KubernetesResourceList<T> page = list.apply(new ListOptionsBuilder()
                    .withLimit(PAGE_SIZE)
                    .withContinue(next)
                    .build());
            page.getItems().forEach(action);
            next = page.getMetadata().getContinue();
        } while (next != null && !next.isEmpty());
    }
}
