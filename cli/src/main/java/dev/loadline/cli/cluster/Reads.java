package dev.loadline.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.cli.kube.ApiRefusal;
import dev.loadline.cli.kube.ApiServer;
import dev.loadline.cli.kube.CommandFailure;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.cli.kube.Query;
import dev.loadline.core.common.Words;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Reads what the user may, and keeps a note of all that is missing from the answer. */
public final class Reads {
    private final ApiServer api;
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> loadlineKinds;
    private final Set<Kind> refused = EnumSet.noneOf(Kind.class);
    private final Set<Kind> read = EnumSet.noneOf(Kind.class);

    public Reads(ApiServer api) {
        this.api = api;
        loadlineKinds = api.servedBeside(Kind.NODE_STATS);
    }

    public ApiServer api() {
        return api;
    }

    /** Whether the CRD of that kind of Loadline's is there. */
    public boolean serves(Kind kind) {
        return loadlineKinds.contains(kind.plural());
    }

    public void note(String note) {
        notes.add(note);
    }

    public boolean wasRefused(Kind kind) {
        return refused.contains(kind);
    }

    /** Whether the user has been refused that kind, and has read none of it in another way. */
    public boolean lacks(Kind kind) {
        return refused.contains(kind) && !read.contains(kind);
    }

    /** The kinds that {@link #lacks} is true of, as kubectl names them. */
    public List<String> lacking() {
        return refused.stream().filter(this::lacks).map(Kind::fullName).toList();
    }

    /** For a user who may not list the kind. Returns whether the object was read. */
    public boolean get(Query query, String name, Consumer<JsonNode> action) {
        try {
            api.get(query, name).ifPresent(action);
        } catch (ApiRefusal e) {
            return false;
        }
        read.add(query.kind());
        return true;
    }

    public List<String> notes() {
        return List.copyOf(notes);
    }

    /** For a list without which there is no answer. */
    public void require(Query query, Consumer<ObjectNode> each) {
        attempt(query, each).ifPresent(why -> {
            throw new CommandFailure(why);
        });
    }

    /** Returns whether the list was read. If it was not, a note says why and what follows from that. */
    public boolean list(Query query, Consumer<ObjectNode> each, String consequence) {
        Optional<String> failure = attempt(query, each);
        failure.ifPresent(why -> note(why + ", so " + consequence));
        return failure.isEmpty();
    }

    /** For a list that seldom matters, so that a user who may not read it is not told so. */
    public void listIfAllowed(Query query, Consumer<ObjectNode> each) {
        attempt(query, each).ifPresent(why -> refused.remove(query.kind()));
    }

    /** Returns why the list could not be read. One object that cannot be understood is left out, with a note. */
    public Optional<String> attempt(Query query, Consumer<ObjectNode> each) {
        var unreadable = new ArrayList<String>();
        try {
            api.list(query, object -> {
                try {
                    each.accept(object);
                } catch (IllegalArgumentException | ArithmeticException e) {
                    unreadable.add(Json.name(object));
                }
            });
        } catch (ApiRefusal e) {
            if (e.badRequest()) {
                throw e;
            }
            refused.add(query.kind());
            return Optional.of(
                    e.forbidden()
                            ? "you may not list " + query.describe()
                            : "cannot list %s (%s)".formatted(query.describe(), e.getMessage()));
        }
        read.add(query.kind());
        if (!unreadable.isEmpty()) {
            note("left out %s that cannot be read: %s".formatted(query.kind().fullName(), Words.some(unreadable)));
        }
        return Optional.empty();
    }
}
