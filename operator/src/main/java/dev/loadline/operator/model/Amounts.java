package dev.loadline.operator.model;

/** CPU and memory. */
public record Amounts(double cpuCores, long memoryBytes) {}
