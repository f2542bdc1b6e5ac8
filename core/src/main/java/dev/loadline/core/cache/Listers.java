package dev.loadline.core.cache;

import dev.loadline.core.common.Selector;
import dev.loadline.core.model.namespace.AutoscalerView;
import dev.loadline.core.model.namespace.BudgetView;
import dev.loadline.core.model.namespace.NamespaceView;
import dev.loadline.core.model.namespace.NetworkPolicyView;
import dev.loadline.core.model.namespace.QuotaView;
import dev.loadline.core.model.namespace.ServiceView;
import dev.loadline.core.model.namespace.VerticalPodAutoscaler;
import dev.loadline.core.model.node.DeviceClassView;
import dev.loadline.core.model.node.DeviceSliceView;
import dev.loadline.core.model.pod.ControllerState;
import dev.loadline.core.model.pod.HintOptions;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.storage.ClaimView;
import dev.loadline.core.model.storage.StorageClassView;
import dev.loadline.core.model.storage.StorageViews;
import dev.loadline.core.model.storage.VolumeView;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.LimitRangeItem;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.storage.CSIDriver;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/** The namespaces, Services, quotas, disruption budgets, storage objects and devices that bear on a pod. Safe for any thread. */
public final class Listers {
    private static final String NO_STORAGE = "pods with such volumes cannot be judged";

    public final Lister<Namespace, NamespaceView> namespaces = new Lister<>(
            Namespace::new, NamespaceView::of, "what their labels and annotations ask for may not be known");
    public final Lister<Service, ServiceView> services =
            new Lister<>(Service::new, ServiceView::of, "the pods behind one may not be kept apart");
    public final Lister<ResourceQuota, QuotaView> quotas =
            new Lister<>(ResourceQuota::new, QuotaView::of, "a move may be shown that a quota has no room for");
    public final Lister<PodDisruptionBudget, BudgetView> budgets =
            new Lister<>(PodDisruptionBudget::new, BudgetView::of, "a move may be shown that a budget would refuse");
    public final Lister<NetworkPolicy, NetworkPolicyView> networkPolicies = new Lister<>(
            NetworkPolicy::new, NetworkPolicyView::of, "a move may be shown that one of them stands in the way of");
    public final Lister<PersistentVolumeClaim, ClaimView> claims =
            new Lister<>(PersistentVolumeClaim::new, StorageViews::of, NO_STORAGE);
    public final Lister<PersistentVolume, VolumeView> volumes =
            new Lister<>(PersistentVolume::new, StorageViews::of, NO_STORAGE);
    public final Lister<StorageClass, StorageClassView> classes =
            new Lister<>(StorageClass::new, StorageViews::of, NO_STORAGE);

    /** Whether each driver reports how much room it has. */
    public final Lister<CSIDriver, Boolean> tracksCapacity = new Lister<>(
            CSIDriver::new, StorageViews::tracksCapacity, "a node may be shown that has no room for a new volume");

    public final Lister<ResourceSlice, DeviceSliceView> deviceSlices =
            new Lister<>(ResourceSlice::new, DeviceSliceView::of, "a node may be shown that is kept for its devices");
    public final Lister<DeviceClass, DeviceClassView> deviceClasses =
            new Lister<>(DeviceClass::new, DeviceClassView::of, "nodes may seem short of a device that they offer");

    public final Lister<HorizontalPodAutoscaler, AutoscalerView> autoscalers = new Lister<>(
            HorizontalPodAutoscaler::new,
            AutoscalerView::of,
            "what they scale on may have changed since the advice was stored");

    public final Lister<LimitRange, List<LimitRangeItem>> limitRanges = new Lister<>(
            LimitRange::new,
            range -> range.getSpec() == null ? List.of() : range.getSpec().getLimits(),
            "a size may be shown that one of them rules out");

    /** The workload whose pods each updates. */
    public final Lister<VerticalPodAutoscaler, String> verticalAutoscalers = new Lister<>(
            VerticalPodAutoscaler::new,
            VerticalPodAutoscaler::updatedWorkload,
            "a size may be shown for a pod that a VPA updates");

    public final Lister<Deployment, ControllerState> deployments =
            new Lister<>(Deployment::new, ControllerState::of, "whether their pods can be replaced first is not known");

    /** By namespace and workload, and then by name. */
    private final Map<List<String>, Map<String, AutoscalerView>> autoscalersByWorkload = new ConcurrentHashMap<>();

    public Listers() {
        autoscalers.listen((before, after) -> {
            autoscalersByWorkload
                    .computeIfAbsent(
                            List.of(after.namespace(), after.workload()), absent -> new ConcurrentSkipListMap<>())
                    .put(after.name(), after);
            if (before != null && !before.workload().equals(after.workload())) {
                forget(before);
            }
        });
        autoscalers.onRemove(this::forget);
    }

    private void forget(AutoscalerView gone) {
        autoscalersByWorkload.computeIfPresent(List.of(gone.namespace(), gone.workload()), (key, byName) -> {
            byName.remove(gone.name());
            return byName.isEmpty() ? null : byName;
        });
    }

    public Collection<AutoscalerView> autoscalersOf(String namespace, String workload) {
        return autoscalersByWorkload
                .getOrDefault(List.of(namespace, workload), Map.of())
                .values();
    }

    /** What a hint for any pod needs. */
    public List<Lister<?, ?>> forHints() {
        return List.of(namespaces, services, quotas);
    }

    /** What a hint for a pod with claims needs too. */
    public List<Lister<?, ?>> forVolumes() {
        return List.of(claims, volumes, classes, tracksCapacity);
    }

    /** Of dynamic resource allocation, whose API a cluster may lack. */
    public List<Lister<?, ?>> forDevices() {
        return List.of(deviceSlices, deviceClasses);
    }

    /** What only resizing asks about, beside the HPAs. */
    public List<Lister<?, ?>> forSizing() {
        return List.of(limitRanges, verticalAutoscalers, deployments);
    }

    /** What only moves ask about. */
    public List<Lister<?, ?>> forMoves() {
        return List.of(budgets, networkPolicies);
    }

    public NamespaceView namespace(String name) {
        return namespaces.get("", name).orElseGet(() -> NamespaceView.unseen(name));
    }

    /** The pod's annotations, or else its namespace's. */
    public HintOptions optionsOf(PodView pod) {
        return pod.options().orElse(namespace(pod.namespace()).options());
    }

    /** Selects the pods that are behind every Service that this one is; absent if it is behind none. */
    public Optional<Selector> serviceSelectorOf(PodView pod) {
        var merged = new HashMap<String, String>();
        for (ServiceView service : services.in(pod.namespace())) {
            if (service.selects(pod.labels())) {
                merged.putAll(service.selector());
            }
        }
        return merged.isEmpty() ? Optional.empty() : Optional.of(Selector.ofLabels(merged));
    }

    /** Whether a quota is known to have no room for a pod that is being created. */
    public boolean overQuota(PodView pod) {
        return quotas.in(pod.namespace()).stream().anyMatch(quota -> quota.refuses(pod));
    }

    public List<BudgetView> budgetsOf(PodView pod) {
        return budgets.in(pod.namespace()).stream()
                .filter(budget -> budget.pods().matches(pod.labels()))
                .toList();
    }

    /** Absent if several classes claim to be the default. */
    public Optional<StorageClassView> defaultClass() {
        var defaults =
                classes.in("").stream().filter(StorageClassView::isDefault).toList();
        return defaults.size() == 1 ? Optional.of(defaults.get(0)) : Optional.empty();
    }

    /** The listener gets the name of each namespace whose labels change. */
    public void onNamespaceRelabelled(Consumer<String> listener) {
        namespaces.listen((before, after) -> {
            if (before == null || !before.labels().equals(after.labels())) {
                listener.accept(after.name());
            }
        });
    }
}
