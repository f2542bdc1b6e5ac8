package dev.loadline.core.common;

import dev.loadline.api.Quantities;
import io.fabric8.kubernetes.api.model.Quantity;

/** A resource whose request can be sized. Amounts are cores or bytes. */
public enum ResourceName {
    CPU("cpu", "CPU", 0.001),
    MEMORY("memory", "memory", 1);

    private final String key;
    private final String word;
    private final double unit;

    ResourceName(String key, String word, double unit) {
        this.key = key;
        this.word = word;
        this.unit = unit;
    }

    /** As it stands in a pod's spec. */
    public String key() {
        return key;
    }

    public String word() {
        return word;
    }

    /** The finest step of a request. */
    public double unit() {
        return unit;
    }

    public double in(CpuAndMemory amounts) {
        return this == CPU ? amounts.cores() : amounts.bytes();
    }

    public CpuAndMemory with(CpuAndMemory amounts, double amount) {
        return this == CPU ? new CpuAndMemory(amount, amounts.bytes()) : new CpuAndMemory(amounts.cores(), amount);
    }

    /** A request such as 1.2Gi is no whole number of bytes, and may be rounded either way. */
    public boolean same(double one, double other) {
        return Math.abs(one - other) <= (this == CPU ? unit / 2 : unit);
    }

    /** To a whole number of units. */
    public double roundDown(double amount) {
        return Math.floor(amount / unit + 1e-6) * unit;
    }

    public double roundUp(double amount) {
        return Math.ceil(amount / unit - 1e-6) * unit;
    }

    public Quantity quantity(double amount) {
        return this == CPU ? Quantities.cores(amount) : Quantities.exactBytes(amount);
    }

    public String words(double amount) {
        return this == CPU ? Words.cores(amount) : Words.bytes(amount);
    }
}
