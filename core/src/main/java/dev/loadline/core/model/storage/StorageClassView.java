package dev.loadline.core.model.storage;

import dev.loadline.core.model.node.NodeTerm;
import java.util.List;

/**
 * What Loadline keeps of a StorageClass.
 *
 * @param followsPod whether it makes each volume where the first pod to use it is scheduled
 */
public record StorageClassView(
        String name, String provisioner, boolean isDefault, boolean followsPod, List<NodeTerm> allowedNodes) {}
