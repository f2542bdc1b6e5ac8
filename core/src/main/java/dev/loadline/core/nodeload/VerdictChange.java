package dev.loadline.core.nodeload;

import dev.loadline.core.model.node.NodeMode;
import dev.loadline.core.model.stats.Level;
import dev.loadline.core.model.stats.LoadState;
import dev.loadline.core.model.stats.TaintState;
import org.jspecify.annotations.Nullable;

/** What kind of change one verdict is from the last, for events and the list of decisions. */
public enum VerdictChange {
    LOAD_CHANGED("LoadChanged", false),
    LOAD_UNKNOWN("LoadUnknown", true),
    OVERLOADED("Overloaded", true),
    TAINTED("Tainted", true),
    WOULD_TAINT("WouldTaint", true),
    TAINT_WITHHELD("TaintWithheld", true),
    TAINT_LIFTED("TaintLifted", false);

    private final String eventReason;
    private final boolean warning;

    VerdictChange(String eventReason, boolean warning) {
        this.eventReason = eventReason;
        this.warning = warning;
    }

    public static VerdictChange of(@Nullable LoadState before, LoadState after) {
        TaintState from = before == null ? TaintState.NONE : before.taint();
        boolean wasTainted = before != null && before.tainted();
        if (after.load() == Level.UNKNOWN) {
            return LOAD_UNKNOWN;
        }
        if (after.tainted() != wasTainted) {
            return wasTainted ? TAINT_LIFTED : TAINTED;
        }
        if (after.taint() == TaintState.GRANTED && from != TaintState.GRANTED) {
            return WOULD_TAINT;
        }
        if (after.taint() == TaintState.WITHHELD && from != TaintState.WITHHELD) {
            return TAINT_WITHHELD;
        }
        return after.overloaded() && (before == null || !before.overloaded()) ? OVERLOADED : LOAD_CHANGED;
    }

    /** Whether a dry run or an off switch begins, which takes off what was on the node. */
    public static boolean clearsNode(@Nullable LoadState before, LoadState after) {
        return before != null && before.mode() == NodeMode.ACTIVE && after.mode() != NodeMode.ACTIVE;
    }

    public String eventReason() {
        return eventReason;
    }

    public boolean warning() {
        return warning;
    }

    public boolean concernsTaint() {
        return name().contains("TAINT");
    }
}
