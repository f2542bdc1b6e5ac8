package dev.loadline.operator.usage;

import dev.loadline.api.WorkloadResourceStatsStatus;
import dev.loadline.core.common.FieldReader;
import dev.loadline.core.usage.WorkloadUsageHistory;
import dev.loadline.core.usage.store.StoredWorkloads;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** Builds {@link StoredWorkloads}, which is a plain class so that tests and benchmarks can build it too. */
@Singleton
class WorkloadBeans {
    @Produces
    @Singleton
    StoredWorkloads stored(WorkloadUsageHistory history, WorkloadStatsConfig config) {
        return new StoredWorkloads(
                history,
                config.maxObjects(),
                status -> FieldReader.read("status", status, WorkloadResourceStatsStatus.class));
    }
}
