package dev.loadline.testbed.bench.versusstock.draw;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Draws when the workloads of a case come, and what happens to them before they are as they end. */
record WaveGenerator(Dice dice) {
    private static final int WAVES = 3;

    /** Waves with no pause between them are one. */
    List<Case.Wave> draw(List<Workload> workloads) {
        var waves = new ArrayList<Case.Wave>();
        var later = new ArrayList<Case.Arrival>();
        for (int wave = 0; wave < WAVES; wave++) {
            boolean last = wave == WAVES - 1;
            var arrivals = new ArrayList<Case.Arrival>(last ? later : List.of());
            for (Workload workload :
                    workloads.subList(wave * workloads.size() / WAVES, (wave + 1) * workloads.size() / WAVES)) {
                List<Case.Arrival> life = last ? List.of(whole(workload)) : life(workload);
                arrivals.add(life.get(0));
                later.addAll(life.subList(1, life.size()));
            }
            var pause = Duration.ofSeconds(wave == 0 ? 0 : dice.oneOf(0, 30, 60, 150));
            if (wave > 0 && pause.isZero()) {
                Case.Wave before = waves.remove(waves.size() - 1);
                arrivals.addAll(0, before.arrivals());
                pause = before.pause();
            }
            waves.add(new Case.Wave(pause, List.copyOf(arrivals)));
        }
        return waves;
    }

    /** How it comes, and perhaps what happens to it in the last wave. */
    private List<Case.Arrival> life(Workload workload) {
        if (workload.owner() == Owner.DEPLOYMENT && dice.oneIn(2)) {
            double factor = dice.oneOf(List.of(1.0, 1.0, 1.0, 0.1, 0.5, 1.5));
            return changing(
                    workload,
                    workload.times(factor, factor),
                    factor != 1 && dice.oneIn(2) ? Case.Event.RECREATED : Case.Event.ROLLED);
        }
        if (workload.replicas() >= 5 && dice.oneIn(3)) {
            return List.of(
                    new Case.Arrival(workload, Case.Event.SCALED, workload.replicas() / 2, workload), whole(workload));
        }
        return dice.oneIn(10)
                ? changing(workload, workload.times(1, dice.oneOf(List.of(0.5, 1.5))), Case.Event.USE_CHANGED)
                : List.of(whole(workload));
    }

    private static List<Case.Arrival> changing(Workload workload, Workload atFirst, Case.Event event) {
        return List.of(
                new Case.Arrival(workload, Case.Event.SCALED, workload.replicas(), atFirst),
                new Case.Arrival(workload, event, workload.replicas(), workload));
    }

    private static Case.Arrival whole(Workload workload) {
        return new Case.Arrival(workload, Case.Event.SCALED, workload.replicas(), workload);
    }
}
