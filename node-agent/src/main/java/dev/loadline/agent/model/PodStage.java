package dev.loadline.agent.model;

/** How far a pod's containers are from all running. */
public enum PodStage {
    /** Some container has yet to start, or has done its work. */
    WAITING,
    RUNNING,
    /** Some container has failed, and has not started again. What the pod uses now says nothing of its workload. */
    DOWN
}
