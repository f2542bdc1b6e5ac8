package dev.loadline.agent.monitor;

/** Told the result of each step of a run. Only a trial listens: in a cluster, what a source printed goes nowhere. */
interface Steps {
    Steps UNHEARD = new Steps() {};

    default void read(String text) {}

    default void extracted(double number) {}

    default void evaluated(double number) {}
}
