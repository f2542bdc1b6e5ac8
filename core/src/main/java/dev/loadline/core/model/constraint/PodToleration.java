package dev.loadline.core.model.constraint;

import dev.loadline.core.model.node.NodeTaint;

/** A toleration. An empty key or effect stands for any. */
public record PodToleration(String key, String operator, String value, String effect) {

    public boolean tolerates(NodeTaint taint) {
        return (effect.isEmpty() || effect.equals(taint.effect()))
                && (key.isEmpty() || key.equals(taint.key()))
                && (operator.equals("Exists") || (operator.equals("Equal") && value.equals(taint.value())));
    }
}
