package dev.loadline.operator.model;

/** One term of preferred node affinity. */
public record NodePreference(int weight, NodeTerm term) {}
