package dev.loadline.core.model.storage;

import dev.loadline.core.common.Interner;
import dev.loadline.core.common.Requirement;
import dev.loadline.core.common.Selector;
import dev.loadline.core.model.node.NodeTerm;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import io.fabric8.kubernetes.api.model.PersistentVolumeSpec;
import io.fabric8.kubernetes.api.model.TopologySelectorTerm;
import io.fabric8.kubernetes.api.model.VolumeNodeAffinity;
import io.fabric8.kubernetes.api.model.storage.CSIDriver;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Turns storage objects into their views. */
public final class StorageViews {
    private static final List<String> PLACES = List.of("zone", "region");
    private static final String NO_PROVISIONER = "kubernetes.io/no-provisioner";

    private StorageViews() {}

    public static ClaimView of(PersistentVolumeClaim claim) {
        ObjectMeta meta = claim.getMetadata();
        var spec = Optional.ofNullable(claim.getSpec());
        return new ClaimView(
                meta.getNamespace().intern(),
                meta.getName(),
                spec.map(PersistentVolumeClaimSpec::getVolumeName)
                        .filter(name -> !name.isEmpty())
                        .orElse(null),
                spec.map(PersistentVolumeClaimSpec::getStorageClassName)
                        .map(String::intern)
                        .orElse(null),
                meta.getAnnotations().get("volume.kubernetes.io/selected-node"),
                spec.stream()
                        .flatMap(wanted -> wanted.getAccessModes().stream())
                        .anyMatch(mode -> mode.endsWith("Many")));
    }

    public static VolumeView of(PersistentVolume volume) {
        Map<String, String> labels = volume.getMetadata().getLabels();
        var places = new HashMap<String, Set<String>>();
        for (String place : PLACES) {
            String key = "topology.kubernetes.io/" + place;
            String value = labels.getOrDefault(key, labels.get("failure-domain.beta.kubernetes.io/" + place));
            if (value != null) {
                places.put(key, Set.copyOf(Arrays.asList(value.split("__", -1))));
            }
        }
        NodeSelector required = Optional.ofNullable(volume.getSpec())
                .map(PersistentVolumeSpec::getNodeAffinity)
                .map(VolumeNodeAffinity::getRequired)
                .orElse(null);
        return new VolumeView(
                volume.getMetadata().getName(),
                Interner.shared(NodeTerm.of(required)),
                Interner.shared(Map.copyOf(places)));
    }

    public static StorageClassView of(StorageClass storageClass) {
        ObjectMeta meta = storageClass.getMetadata();
        return new StorageClassView(
                meta.getName(),
                Objects.requireNonNullElse(storageClass.getProvisioner(), ""),
                "true".equals(meta.getAnnotations().get("storageclass.kubernetes.io/is-default-class")),
                "WaitForFirstConsumer".equals(storageClass.getVolumeBindingMode())
                        && !NO_PROVISIONER.equals(storageClass.getProvisioner()),
                storageClass.getAllowedTopologies().stream()
                        .map(StorageViews::term)
                        .toList());
    }

    public static boolean tracksCapacity(CSIDriver driver) {
        return driver.getSpec() != null && Boolean.TRUE.equals(driver.getSpec().getStorageCapacity());
    }

    private static NodeTerm term(TopologySelectorTerm term) {
        List<Requirement> requirements = term.getMatchLabelExpressions().stream()
                .map(label -> new Requirement(label.getKey(), Requirement.Operator.IN, Set.copyOf(label.getValues())))
                .toList();
        return new NodeTerm(new Selector(requirements), Selector.ALL);
    }
}
