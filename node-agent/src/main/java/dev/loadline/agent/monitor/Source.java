package dev.loadline.agent.monitor;

/** Where a monitor's text comes from. Reading may block, and ends early when the thread is interrupted. */
interface Source {
    String read() throws MonitorException;
}
