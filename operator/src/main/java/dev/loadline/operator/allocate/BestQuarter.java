package dev.loadline.operator.allocate;

import dev.loadline.operator.assess.Moment;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Chooses the least loaded quarter of a policy's nodes. A member leaves only when it has been clearly beaten for a while. */
final class BestQuarter {
    private BestQuarter() {}

    /** A node's place. {@code beatenSince} is set while a member is clearly worse than a node outside. */
    record Seat(boolean member, @Nullable Instant beatenSince) {
        static final Seat IN = new Seat(true, null);
        static final Seat OUT = new Seat(false, null);
    }

    record Candidate(String name, int loadPercent, Seat seat) {}

    /** The members' seats, by name. */
    static Map<String, Seat> choose(List<Candidate> candidates, int hysteresis, Moment moment) {
        int size = (candidates.size() + 3) / 4;
        Comparator<Candidate> bestFirst =
                Comparator.comparingInt(Candidate::loadPercent).thenComparing(Candidate::name);
        List<Candidate> membersFirst = candidates.stream()
                .sorted(Comparator.comparing((Candidate node) -> !node.seat().member())
                        .thenComparing(bestFirst))
                .toList();
        List<Candidate> inside =
                membersFirst.stream().limit(size).sorted(bestFirst.reversed()).toList();
        List<Candidate> outside =
                membersFirst.stream().skip(size).sorted(bestFirst).toList();
        Map<String, Seat> seats = new HashMap<>();
        for (int i = 0; i < inside.size(); i++) {
            Candidate member = inside.get(i);
            if (i >= outside.size() || member.loadPercent() - outside.get(i).loadPercent() < Math.max(1, hysteresis)) {
                seats.put(member.name(), Seat.IN);
                continue;
            }
            Instant since = Objects.requireNonNullElse(member.seat().beatenSince(), moment.now());
            if (moment.hasLasted(since, moment.fallAfter())) {
                seats.put(outside.get(i).name(), Seat.IN);
            } else {
                seats.put(member.name(), new Seat(true, since));
            }
        }
        return seats;
    }
}
