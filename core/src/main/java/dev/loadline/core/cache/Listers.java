package dev.loadline.core.cache;

import dev.loadline.core.common.Selector;
import dev.loadline.core.model.namespace.BudgetView;
import dev.loadline.core.model.namespace.NamespaceView;
import dev.loadline.core.model.namespace.QuotaView;
import dev.loadline.core.model.namespace.ServiceView;
import dev.loadline.core.model.pod.HintOptions;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.storage.ClaimView;
import dev.loadline.core.model.storage.StorageClassView;
import dev.loadline.core.model.storage.VolumeView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The namespaces, Services, quotas, disruption budgets and storage objects that bear on a pod. Safe for any thread. */
public final class Listers {
    private final Map<String, NamespaceView> namespaces = new ConcurrentHashMap<>();
    private final Map<String, ClaimView> claims = new ConcurrentHashMap<>();
    private final Map<String, VolumeView> volumes = new ConcurrentHashMap<>();
    private final Map<String, StorageClassView> classes = new ConcurrentHashMap<>();
    private final ByNamespace<ServiceView> services = new ByNamespace<>();
    private final ByNamespace<QuotaView> quotas = new ByNamespace<>();
    private final ByNamespace<BudgetView> budgets = new ByNamespace<>();

    public void put(NamespaceView namespace) {
        namespaces.put(namespace.name(), namespace);
    }

    public void put(ClaimView claim) {
        claims.put(claim.namespace() + "/" + claim.name(), claim);
    }

    public void put(VolumeView volume) {
        volumes.put(volume.name(), volume);
    }

    public void put(StorageClassView storageClass) {
        classes.put(storageClass.name(), storageClass);
    }

    public void put(ServiceView service) {
        services.put(service.namespace(), service.name(), service);
    }

    public void put(QuotaView quota) {
        quotas.put(quota.namespace(), quota.name(), quota);
    }

    public void put(BudgetView budget) {
        budgets.put(budget.namespace(), budget.name(), budget);
    }

    public void removeBudget(String namespaceSlashName) {
        budgets.remove(namespaceSlashName);
    }

    public void removeService(String namespaceSlashName) {
        services.remove(namespaceSlashName);
    }

    public void removeQuota(String namespaceSlashName) {
        quotas.remove(namespaceSlashName);
    }

    public void removeNamespace(String name) {
        namespaces.remove(name);
    }

    public void removeClaim(String namespaceSlashName) {
        claims.remove(namespaceSlashName);
    }

    public void removeVolume(String name) {
        volumes.remove(name);
    }

    public void removeStorageClass(String name) {
        classes.remove(name);
    }

    public NamespaceView namespace(String name) {
        NamespaceView known = namespaces.get(name);
        return known == null ? NamespaceView.unseen(name) : known;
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
        return quotas.in(pod.namespace()).stream().anyMatch(quota -> quota.refuses(pod.resources()));
    }

    public List<BudgetView> budgetsOf(PodView pod) {
        return budgets.in(pod.namespace()).stream()
                .filter(budget -> budget.pods().matches(pod.labels()))
                .toList();
    }

    public Optional<ClaimView> claim(String namespace, String name) {
        return Optional.ofNullable(claims.get(namespace + "/" + name));
    }

    public Optional<VolumeView> volume(String name) {
        return Optional.ofNullable(volumes.get(name));
    }

    public Optional<StorageClassView> storageClass(String name) {
        return Optional.ofNullable(classes.get(name));
    }

    /** Absent if several classes claim to be the default. */
    public Optional<StorageClassView> defaultClass() {
        var defaults =
                classes.values().stream().filter(StorageClassView::isDefault).toList();
        return defaults.size() == 1 ? Optional.of(defaults.get(0)) : Optional.empty();
    }
}
