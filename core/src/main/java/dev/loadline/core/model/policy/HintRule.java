package dev.loadline.core.model.policy;

/**
 * How pods are placed on a policy's nodes.
 *
 * @param strategy as it was written, for pods that name none and can run only on this policy's nodes
 * @param packToPercent how full the strategy pack makes a node
 */
public record HintRule(String strategy, int packToPercent) {}
