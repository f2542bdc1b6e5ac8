package dev.loadline.core.placement.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.api.Keys;
import dev.loadline.core.common.ApiJsonFactory;
import dev.loadline.core.common.LruMap;
import dev.loadline.core.model.pod.PodHint;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.placement.Hint;
import dev.loadline.core.placement.HintTerms;
import dev.loadline.core.placement.Placement;
import dev.loadline.core.placement.Ranking;
import dev.loadline.core.placement.WebhookProbe;
import dev.loadline.core.sizing.RequestChange;
import dev.loadline.core.sizing.Sizing;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Answers the API server's reviews of new pods, from memory. Whatever goes wrong, the pod is allowed. It needs neither
 * a container nor a client.
 */
public final class PodAdmission {
    private static final System.Logger LOG = System.getLogger(PodAdmission.class.getName());
    private static final int REMEMBERED_REVIEWS = 256;
    private static final String TOO_LARGE =
            "Loadline gives this pod no hint: it is too close to the size limit of an object, or of its annotations";
    private static final String TERMS_APPLIED =
            "the pod has no controller, and could not be applied again if the node affinity that its manifest sets were added to";

    private final ObjectMapper json = new ObjectMapper(new ApiJsonFactory());
    private final Placement placement;
    private final Sizing sizing;
    private final InstantSource clock;
    private Consumer<String> beforeCordon = node -> {};

    /** A review that is sent again gets the same answer, and its pod is counted once. */
    private final Map<PodReview, Answer> answered = Collections.synchronizedMap(new LruMap<>(REMEMBERED_REVIEWS));

    /** {@code patch} makes the JSON Patch for the object under review. */
    private record Answer(String outcome, @Nullable UnaryOperator<JsonNode> patch, List<String> warnings) {
        static Answer unchanged(String outcome) {
            return new Answer(outcome, null, List.of());
        }
    }

    /** The JSON of the answer to a review, and what came of it. */
    @SuppressWarnings("ArrayRecordComponent") // It is only sent on.
    public record Response(byte[] body, String outcome) {}

    public PodAdmission(Placement placement, Sizing sizing, InstantSource clock) {
        this.placement = placement;
        this.sizing = sizing;
        this.clock = clock;
    }

    /** The action gets the name of each node that is about to be cordoned, and the answer waits for it. */
    public PodAdmission beforeCordon(Consumer<String> action) {
        beforeCordon = action;
        return this;
    }

    /** Takes the JSON of an AdmissionReview. */
    public Response review(byte[] body) {
        return review(body, true);
    }

    /** The same for a pod that has opted in to sizing, and not to hints. */
    public Response reviewSize(byte[] body) {
        return review(body, false);
    }

    private Response review(byte[] body, boolean forHints) {
        JsonNode request = MissingNode.getInstance();
        Answer answer;
        try {
            request = json.readTree(body).path("request");
            answer = isProbe(request)
                    ? answerProbe(request)
                    : request.at("/kind/kind").asText().equals("Node")
                            ? answerCordon(request)
                            : PodReview.read(request, forHints, body.length, json)
                                    .map(this::answer)
                                    .orElse(Answer.unchanged("skipped"));
        } catch (IOException | RuntimeException e) {
            // Jackson's messages quote the input, which may hold a pod's secrets.
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Allowed a review unchanged because it could not be understood (%s)"
                            .formatted(e.getClass().getName()));
            answer = Answer.unchanged("unreadable");
        }
        byte[] response = respond(request, answer);
        String outcome =
                request.path("dryRun").asBoolean() && !answer.outcome().equals("failed") ? "trial" : answer.outcome();
        return new Response(response, outcome);
    }

    private static boolean isProbe(JsonNode request) {
        return request.path("dryRun").asBoolean()
                && request.at("/kind/kind").asText().equals("NodeResourceStats");
    }

    private Answer answerCordon(JsonNode request) {
        if (request.at("/object/spec/unschedulable").asBoolean()
                && !request.path("dryRun").asBoolean()) {
            beforeCordon.accept(request.path("name").asText());
        }
        return Answer.unchanged("cordon");
    }

    private Answer answerProbe(JsonNode request) {
        String label = "/metadata/labels/" + Keys.PROBE.replace("/", "~1");
        if (!WebhookProbe.isYes(
                request.at("/object" + label).asText(), request.path("name").asText(), placement, clock.instant())) {
            return Answer.unchanged("probe");
        }
        JsonNode patch = json.valueToTree(List.of(Map.of("op", "replace", "path", label, "value", WebhookProbe.YES)));
        return new Answer("probe", stats -> patch, List.of());
    }

    private Answer answer(PodReview review) {
        try {
            Answer answer = answered.get(review);
            if (answer == null) {
                answer = sizeAndHint(review);
                answered.put(review, answer);
            }
            return answer;
        } catch (RuntimeException e) {
            LOG.log(
                    System.Logger.Level.ERROR,
                    "Allowed a pod in %s unchanged because ranking the nodes failed; please report this"
                            .formatted(review.pod().namespace()),
                    e);
            return Answer.unchanged("failed");
        }
    }

    /** Nodes are ranked for the pod at its size. */
    private Answer sizeAndHint(PodReview review) {
        Instant now = clock.instant();
        List<RequestChange> changes = changesTo(review, now);
        PodView sized = RequestChange.applied(changes, review.pod());
        Answer hinted =
                review.hinted() ? hint(review, sized, now) : Answer.unchanged(changes.isEmpty() ? "skipped" : "sized");
        UnaryOperator<JsonNode> hintPatch = hinted.patch();
        return changes.isEmpty()
                ? hinted
                : new Answer(
                        hinted.outcome(),
                        pod -> {
                            ArrayNode patch = HintPatch.annotating(
                                    pod, Keys.ORIGINAL_REQUESTS, RequestChange.annotationOf(sized));
                            RequestChange.addTo(patch, changes, sized);
                            return hintPatch == null ? patch : patch.addAll((ArrayNode) hintPatch.apply(pod));
                        },
                        hinted.warnings());
    }

    private List<RequestChange> changesTo(PodReview review, Instant now) {
        try {
            return review.tooLarge() || !sizing.covers(review.pod())
                    ? List.of()
                    : sizing.sizer(now).size(review.pod()).changes();
        } catch (RuntimeException e) {
            LOG.log(
                    System.Logger.Level.ERROR,
                    "Left a pod in %s as written because sizing it failed; please report this"
                            .formatted(review.pod().namespace()),
                    e);
            return List.of();
        }
    }

    private Answer hint(PodReview review, PodView pod, Instant now) {
        if (review.tooLarge()) {
            if (!review.trial()) {
                placement.admitUnhinted(pod, HintIds.next(now), now);
            }
            return new Answer("too-large", HintPatch.removing(review.earlierTerms())::against, List.of(TOO_LARGE));
        }
        // A recent id means that another webhook has changed the pod since. An old one came with a copy or a backup.
        Optional<String> recentId = Optional.ofNullable(pod.hint())
                .map(PodHint::id)
                .filter(id ->
                        HintIds.madeAfter(id, now.minus(placement.settings().bindTimeout())));
        String id = recentId.orElseGet(() -> HintIds.next(now));
        Hint given = placement.admit(pod, id, review.trial(), now);
        Hint hint = review.termsApplied() ? given.withheld(TERMS_APPLIED) : given;
        Ranking ranking = hint.ranking();
        List<HintTerms.Term> terms = hint.terms();
        String outcome = ranking.nodes().isEmpty() ? "no-hint" : terms.isEmpty() ? "not-applied" : "applied";
        boolean kept = recentId.isPresent()
                && ranking.named().equals(pod.hintedNodes())
                && terms.isEmpty() == review.earlierTerms().isEmpty();
        return new Answer(
                kept ? "kept" : outcome,
                HintPatch.giving(id, hint, review.earlierTerms())::against,
                ranking.warnings());
    }

    private byte[] respond(JsonNode request, Answer answer) {
        ObjectNode review =
                json.createObjectNode().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
        ObjectNode response = review.putObject("response")
                .put("uid", request.path("uid").asText())
                .put("allowed", true);
        JsonNode patch = answer.patch() == null
                ? MissingNode.getInstance()
                : answer.patch().apply(request.path("object"));
        if (!patch.isEmpty()) {
            response.put("patchType", "JSONPatch").put("patch", bytes(patch));
        }
        answer.warnings()
                .forEach(warning -> response.withArrayProperty("warnings").add(warning));
        return bytes(review);
    }

    private static byte[] bytes(JsonNode node) {
        return node.toString().getBytes(StandardCharsets.UTF_8);
    }
}
