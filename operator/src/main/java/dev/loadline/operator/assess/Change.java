package dev.loadline.operator.assess;

import dev.loadline.operator.model.Decision;
import dev.loadline.operator.model.Findings;
import dev.loadline.operator.model.Level;
import dev.loadline.operator.model.TaintState;
import org.jspecify.annotations.Nullable;

/** What kind of change one verdict is from the last, for events and the list of decisions. */
public enum Change {
    LOAD_CHANGED("LoadChanged", false, Decision.Kind.LABEL),
    LOAD_UNKNOWN("LoadUnknown", true, Decision.Kind.LABEL),
    OVERLOADED("Overloaded", true, Decision.Kind.LABEL),
    TAINTED("Tainted", true, Decision.Kind.TAINT),
    WOULD_TAINT("WouldTaint", true, Decision.Kind.TAINT),
    TAINT_WITHHELD("TaintWithheld", true, Decision.Kind.TAINT),
    TAINT_LIFTED("TaintLifted", false, Decision.Kind.TAINT);

    private final String eventReason;
    private final boolean warning;
    private final Decision.Kind kind;

    Change(String eventReason, boolean warning, Decision.Kind kind) {
        this.eventReason = eventReason;
        this.warning = warning;
        this.kind = kind;
    }

    public static Change of(@Nullable Findings before, Findings after) {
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

    public String eventReason() {
        return eventReason;
    }

    public boolean warning() {
        return warning;
    }

    public Decision.Kind kind() {
        return kind;
    }
}
