package dev.loadline.core.placement.score;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.policy.Thresholds;
import dev.loadline.core.placement.cache.NodeInfo;
import dev.loadline.core.placement.filter.FeasibleNodes;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Among nodes that are cool enough, prefers those that already hold most of the pod's large images. */
public final class ImageLocality {
    /** How much more loaded than the coolest node one may be, once it is no longer low. */
    private static final double MARGIN_SHARE = 0.1;

    /** New pods may use far more than expected, so an image draws none while over this share of a node is yet to be measured. */
    private static final double MAX_UNMEASURED_SHARE = 0.125;

    /** The scheduler's score is at its highest from this size for each image. */
    private static final double FULL_SCORE_BYTES = 1000 << 20;

    private ImageLocality() {}

    /** Never rules out every node. {@code withPod} gives a node as it would be with the pod on it. */
    public static void prefer(FeasibleNodes list, PodView pod, Function<NodeInfo, CandidateNode> withPod) {
        List<String> images = pod.constraints().images();
        double[] held = list.scores(node -> heldBytes(node, images));
        double most = FeasibleNodes.highest(held);
        if (Arrays.stream(held).allMatch(bytes -> bytes == most)) {
            return;
        }
        List<CandidateNode> candidates = list.nodes().stream().map(withPod).toList();
        double coolest =
                candidates.stream().mapToDouble(CandidateNode::load).min().orElseThrow();
        Arrays.setAll(held, i -> isCoolEnough(candidates.get(i), pod.namespace(), coolest) ? held[i] : 0);
        String cause = "passed over for a cool node that has its large images";
        list.keepHighest(cause, held, node -> cause);
    }

    /** From 0 to 1. The scheduler counts an image by the share of all nodes that hold it. */
    static ToDoubleFunction<NodeInfo> schedulerScore(PodView pod, List<NodeInfo> all) {
        List<String> images = pod.constraints().images();
        double[] spread = images.stream()
                .mapToDouble(image -> all.stream()
                                .filter(node -> node.node().largeImageBytes().containsKey(image))
                                .count()
                        / (double) all.size())
                .toArray();
        return node -> {
            double score = 0;
            for (int i = 0; i < spread.length; i++) {
                score += spread[i] * bytesOf(images.get(i), node) / (FULL_SCORE_BYTES * spread.length);
            }
            return Math.min(1, score);
        };
    }

    private static double heldBytes(NodeInfo node, List<String> images) {
        double bytes = 0;
        for (String image : images) {
            bytes += bytesOf(image, node);
        }
        return bytes;
    }

    private static double bytesOf(String image, NodeInfo node) {
        return node.node().largeImageBytes().getOrDefault(image, 0L);
    }

    private static boolean isCoolEnough(CandidateNode node, String namespace, double coolestLoad) {
        CpuAndMemory allowance = node.forecast().size().times(MAX_UNMEASURED_SHARE);
        return node.forecast().upcoming(namespace).minus(allowance).equals(CpuAndMemory.NONE)
                && !node.wouldReach(node.load() <= coolestLoad + MARGIN_SHARE ? Thresholds::high : Thresholds::medium);
    }
}
