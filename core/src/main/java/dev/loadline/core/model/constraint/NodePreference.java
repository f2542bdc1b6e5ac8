package dev.loadline.core.model.constraint;

import dev.loadline.core.model.node.NodeTerm;

/** One term of preferred node affinity. */
public record NodePreference(int weight, NodeTerm term) {}
