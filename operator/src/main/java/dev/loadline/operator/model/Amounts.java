package dev.loadline.operator.model;

/** CPU and memory. */
public record Amounts(double cpuCores, long memoryBytes) {
    public static final Amounts NONE = new Amounts(0, 0);

    public Amounts plus(Amounts other) {
        return new Amounts(cpuCores + other.cpuCores, memoryBytes + other.memoryBytes);
    }

    public Amounts minus(Amounts other) {
        return new Amounts(cpuCores - other.cpuCores, memoryBytes - other.memoryBytes);
    }
}
