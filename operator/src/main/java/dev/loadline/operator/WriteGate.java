package dev.loadline.operator;

import dev.loadline.api.LoadPolicy;
import dev.loadline.api.NodeMonitor;
import dev.loadline.api.NodeResourceStats;
import dev.loadline.api.WorkloadResourceStats;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.model.node.NodeMode;
import dev.loadline.operator.informer.Informers;
import dev.loadline.operator.informer.PolicyInformer;
import dev.loadline.operator.kube.LeaderElection;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.storage.CSIDriver;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says whether this replica may write now. Every loop and reconciler asks here, and has no rule of its own. */
@Singleton
public class WriteGate {
    private static final List<Class<? extends HasMetadata>> NODE_VIEWS =
            List.of(Node.class, NodeResourceStats.class, LoadPolicy.class, NodeMonitor.class);

    private final BooleanSupplier leads;
    private final Predicate<Class<? extends HasMetadata>> isCurrent;
    private final NodeCache nodes;

    /** A kind of write, and the views that it rests on. One that has stopped may be hiding what forbids the write. */
    public enum Write {
        /** Verdicts, labels and taints, and the status of policies and monitors. */
        NODE_LOAD(NODE_VIEWS),
        /** While another view has stopped, the annotation says so. */
        POD_ANNOTATION(List.of(), Pod.class),
        /** By a guard. Finishing or undoing a move needs no more. */
        EVICTION(NODE_VIEWS, Pod.class),
        /** Starting one. */
        MOVE(
                NODE_VIEWS,
                Pod.class,
                Namespace.class,
                Service.class,
                ResourceQuota.class,
                PersistentVolumeClaim.class,
                PersistentVolume.class,
                StorageClass.class,
                CSIDriver.class,
                PodDisruptionBudget.class,
                NetworkPolicy.class),
        DELETION_COST(NODE_VIEWS, Pod.class, Namespace.class),
        /** The views that a size rests on are asked about by the sizer itself, as they are at admission. */
        RESIZE(NODE_VIEWS, Pod.class),
        /** Time in which a view has stopped was not measured. */
        HISTORY(NODE_VIEWS, Pod.class),
        WORKLOAD_STATS(List.of(), WorkloadResourceStats.class);

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<Class<? extends HasMetadata>> views;

        @SafeVarargs
        @SuppressWarnings("varargs")
        Write(List<Class<? extends HasMetadata>> some, Class<? extends HasMetadata>... more) {
            views = Stream.concat(some.stream(), Stream.of(more)).toList();
        }
    }

    /** A view that nobody has started yet would count as current, so this asks for the bean that starts them. */
    @Inject
    @SuppressWarnings("UnusedVariable")
    WriteGate(
            LeaderElection election,
            ClusterInformers started,
            Informers informers,
            PolicyInformer policies,
            NodeCache nodes) {
        this(() -> election.isLeader() && policies.decided(), informers::isCurrent, nodes);
    }

    WriteGate(BooleanSupplier leads, Predicate<Class<? extends HasMetadata>> isCurrent, NodeCache nodes) {
        this.leads = leads;
        this.isCurrent = isCurrent;
        this.nodes = nodes;
    }

    /** For a write that only reports, or takes back what is ours. */
    public boolean allows(Write write) {
        return leads.getAsBoolean() && write.views.stream().allMatch(isCurrent);
    }

    /**
     * For a write that changes what runs on a node, or what is sent there. The node's mode takes in the cluster's mode,
     * its policy's dry run, {@code ignore}, and a missing CRD of policies.
     */
    public boolean allowsOn(Write write, @Nullable String node) {
        return allows(write)
                && Optional.ofNullable(node)
                        .flatMap(nodes::node)
                        .filter(state -> state.mode() == NodeMode.ACTIVE)
                        .isPresent();
    }
}
