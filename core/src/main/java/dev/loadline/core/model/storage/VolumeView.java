package dev.loadline.core.model.storage;

import dev.loadline.core.model.node.NodeTerm;
import dev.loadline.core.model.node.NodeView;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What Loadline keeps of a PersistentVolume.
 *
 * @param nodes its node affinity
 * @param places the zones and regions that its labels name, by label; older volumes have these in place of affinity
 */
public record VolumeView(String name, List<NodeTerm> nodes, Map<String, Set<String>> places) {

    public boolean reaches(NodeView node) {
        for (var place : places.entrySet()) {
            String value = node.labels().get(place.getKey());
            if (value == null || !place.getValue().contains(value)) {
                return false;
            }
        }
        return NodeTerm.allow(nodes, node);
    }
}
