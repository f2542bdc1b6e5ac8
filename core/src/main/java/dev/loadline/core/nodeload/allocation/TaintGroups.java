package dev.loadline.core.nodeload.allocation;

import dev.loadline.api.Keys;
import dev.loadline.core.model.node.NodeState;
import dev.loadline.core.model.node.NodeView;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Running counts of the nodes under each taint cap, so that an allocation need not visit them all. */
public final class TaintGroups {
    private final Map<Group, Size> sizes = new HashMap<>();

    /** The nodes that share one cap: those of a policy, with the same value of its {@code groupBy} label. */
    record Group(String policy, @Nullable String labelValue) {
        static Group of(NodeState state) {
            String label = state.policy().taint().groupBy();
            return new Group(
                    state.policy().name(),
                    label == null ? null : state.node().labels().get(label));
        }
    }

    record Size(int schedulable, int openToOrdinaryPods) {
        static final Size NONE = new Size(0, 0);
    }

    /** {@code before} or {@code after} is absent as a node comes or goes. */
    public void nodeChanged(@Nullable NodeState before, @Nullable NodeState after) {
        count(after, 1);
        count(before, -1);
    }

    Size sizeOf(Group group) {
        return sizes.getOrDefault(group, Size.NONE);
    }

    /** Those that tolerate no taint, which rules out a control-plane node or a dedicated pool. */
    static boolean takesOrdinaryPods(NodeView node) {
        return node.schedulable()
                && node.taints().stream()
                        .allMatch(taint -> taint.effect().equals("PreferNoSchedule") || Keys.isOurTaint(taint.key()));
    }

    private void count(@Nullable NodeState state, int step) {
        if (state == null || !state.node().schedulable()) {
            return;
        }
        Group group = Group.of(state);
        Size size = sizeOf(group);
        var next = new Size(
                size.schedulable() + step, size.openToOrdinaryPods() + (takesOrdinaryPods(state.node()) ? step : 0));
        if (next.equals(Size.NONE)) {
            sizes.remove(group);
        } else {
            sizes.put(group, next);
        }
    }
}
