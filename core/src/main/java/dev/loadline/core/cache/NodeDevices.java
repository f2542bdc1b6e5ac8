package dev.loadline.core.cache;

import dev.loadline.core.model.node.DeviceSliceView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells the nodes' views which drivers offer their devices, as ResourceSlices come and go. */
public final class NodeDevices {
    /** By node, with a driver once for each of its slices. */
    private final Map<String, List<String>> drivers = new HashMap<>();

    private final NodeCache nodes;

    private NodeDevices(NodeCache nodes) {
        this.nodes = nodes;
    }

    /** Call it before a slice is put. */
    public static void follow(Listers listers, NodeCache nodes) {
        var devices = new NodeDevices(nodes);
        listers.deviceSlices.listen((before, after) -> {
            devices.add(after);
            if (before != null) {
                devices.remove(before);
            }
        });
        listers.deviceSlices.onRemove(devices::remove);
    }

    private void add(DeviceSliceView slice) {
        for (String node : slice.nodes()) {
            drivers.computeIfAbsent(node, absent -> new ArrayList<>(1)).add(slice.driver());
            announce(node);
        }
    }

    private void remove(DeviceSliceView slice) {
        for (String node : slice.nodes()) {
            drivers.computeIfPresent(node, (same, listed) -> {
                listed.remove(slice.driver());
                return listed.isEmpty() ? null : listed;
            });
            announce(node);
        }
    }

    private void announce(String node) {
        nodes.setDeviceDrivers(
                node,
                drivers.getOrDefault(node, List.of()).stream()
                        .distinct()
                        .sorted()
                        .toList());
    }
}
