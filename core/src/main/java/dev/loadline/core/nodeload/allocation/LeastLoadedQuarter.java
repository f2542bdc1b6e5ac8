package dev.loadline.core.nodeload.allocation;

import dev.loadline.core.nodeload.allocation.Allocation.Candidate;
import dev.loadline.core.nodeload.level.AssessmentTime;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Chooses the least loaded quarter of a policy's nodes. A member leaves only when it has been clearly beaten for a while. */
final class LeastLoadedQuarter {
    private LeastLoadedQuarter() {}

    /** A node's place. {@code beatenSince} is set while a member is clearly worse than a node outside. */
    record Membership(boolean member, @Nullable Instant beatenSince) {
        static final Membership IN = new Membership(true, null);
        static final Membership OUT = new Membership(false, null);
    }

    /** The members' seats, by name. */
    static Map<String, Membership> choose(List<Candidate> candidates, int hysteresis, AssessmentTime time) {
        int size = (candidates.size() + 3) / 4;
        Comparator<Candidate> bestFirst =
                Comparator.comparingInt(Candidate::loadPercent).thenComparing(Candidate::name);
        List<Candidate> membersFirst = candidates.stream()
                .sorted(Comparator.comparing(
                                (Candidate node) -> !node.membership().member())
                        .thenComparing(bestFirst))
                .toList();
        List<Candidate> inside =
                membersFirst.stream().limit(size).sorted(bestFirst.reversed()).toList();
        List<Candidate> outside =
                membersFirst.stream().skip(size).sorted(bestFirst).toList();
        Map<String, Membership> memberships = new HashMap<>();
        for (int i = 0; i < inside.size(); i++) {
            Candidate member = inside.get(i);
            if (i >= outside.size() || member.loadPercent() - outside.get(i).loadPercent() < Math.max(1, hysteresis)) {
                memberships.put(member.name(), Membership.IN);
                continue;
            }
            Instant since = Objects.requireNonNullElse(member.membership().beatenSince(), time.now());
            if (time.hasLasted(since, time.fallAfter())) {
                memberships.put(outside.get(i).name(), Membership.IN);
            } else {
                memberships.put(member.name(), new Membership(true, since));
            }
        }
        return memberships;
    }
}
