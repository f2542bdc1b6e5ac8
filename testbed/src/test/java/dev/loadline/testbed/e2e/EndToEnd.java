package dev.loadline.testbed.e2e;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A class that needs a real control plane. Its methods may take a {@code Testbed}, which they share. Where no control
 * plane can be had the class is skipped, or fails if the system property {@code e2e.required} is set.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ExtendWith(TestbedExtension.class)
public @interface EndToEnd {
    /**
     * Whether to use, along with other classes and at the same time, the one cluster where the chart is installed and an
     * operator runs. That saves starting them. Each test then keeps to a {@link Pool} and a {@link Shop} of its own, gives
     * every pod and policy its pool's selector, and stops, upgrades and evicts nothing.
     */
    boolean shared() default false;
}
