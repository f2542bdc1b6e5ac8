package dev.loadline.core.sizing;

import dev.loadline.core.common.ResourceName;
import dev.loadline.core.common.Words;
import dev.loadline.core.model.pod.PodView;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a pod's containers are to request, and why.
 *
 * @param leftAlone why no request of the pod is sized, as a clause
 * @param dryRun then it is only said, and the pod is to have what its template asks
 */
public record PodSize(List<Request> requests, @Nullable String leftAlone, boolean dryRun) {

    public enum Rule {
        /** What the template asks. */
        WRITTEN,
        /** What the pod has, since too little is known to change it either way. */
        KEPT,
        RECOMMENDED,
        LEAN
    }

    /**
     * One that a container has, in cores or bytes.
     *
     * @param because a clause: why it is not sized, or else what bounds it. Empty if nothing does
     * @param advice what it rests on, if it is sized
     */
    public record Request(
            String container,
            ResourceName resource,
            double written,
            double present,
            double size,
            Rule rule,
            String because,
            @Nullable ContainerAdvice advice) {

        Request left(Rule how, String why) {
            return new Request(
                    container, resource, written, present, how == Rule.KEPT ? present : written, how, why, null);
        }

        Request atMost(double most, String bound) {
            return size <= most ? this : boundTo(resource.roundDown(most), bound);
        }

        Request atLeast(double least, String bound) {
            return size >= least ? this : boundTo(resource.roundUp(least), bound);
        }

        public boolean isSized() {
            return advice != null;
        }

        private boolean isAsWritten() {
            return resource.same(present, written);
        }

        private Request boundTo(double amount, String bound) {
            return new Request(container, resource, written, present, amount, rule, bound, advice);
        }

        private String sentence(boolean onlySaid) {
            String now = "%s requests %s of %s".formatted(container, resource.words(present), resource.word());
            String template =
                    isAsWritten() ? ", as its template asks" : ", where its template asks " + resource.words(written);
            if (advice == null) {
                return now + template + (because.isEmpty() ? "." : ". That is not sized, since %s.".formatted(because));
            }
            String size = resource.same(present, this.size)
                    ? "That is"
                    : (onlySaid ? "It would get %s:" : "It is to get %s:").formatted(resource.words(this.size));
            return "%s%s. %s %s%s."
                    .formatted(now, template, size, grounds(advice), because.isEmpty() ? "" : ", within " + because);
        }

        private String grounds(ContainerAdvice given) {
            Double use = given.of(resource).use();
            String used = use == null
                    ? ""
                    : ", for a %s of %s".formatted(resource == ResourceName.CPU ? "mean" : "peak", resource.words(use));
            return rule == Rule.LEAN
                    ? "the lean request, which follows its recent use" + used
                    : "the advice after " + Words.age(given.observed()) + used;
        }
    }

    /** The pod is to have what its template asks. */
    public static PodSize asWritten(PodView pod, String why) {
        return left(pod, Rule.WRITTEN, why);
    }

    public static boolean isAsWritten(PodView pod) {
        return requestsOf(pod).stream().allMatch(Request::isAsWritten);
    }

    static PodSize left(PodView pod, Rule how, String why) {
        return new PodSize(
                requestsOf(pod).stream().map(request -> request.left(how, "")).toList(), why, false);
    }

    /** Those that the pod has, as they are written, in the order of its containers' names. */
    static List<Request> requestsOf(PodView pod) {
        var requests = new ArrayList<Request>();
        new TreeMap<>(pod.resources().containers()).forEach((name, own) -> {
            for (ResourceName resource : ResourceName.values()) {
                double present = resource.in(own.requests());
                double written = resource.roundDown(Math.min(
                        resource.in(own.limits()),
                        resource.in(pod.sizing().original().getOrDefault(name, own.requests()))));
                if (present > 0) {
                    requests.add(new Request(name, resource, written, present, written, Rule.WRITTEN, "", null));
                }
            }
        });
        return requests;
    }

    /** Those that differ from what the pod has. */
    public List<RequestChange> changes() {
        return requests.stream()
                .map(request -> new RequestChange(
                        request.container,
                        request.resource,
                        request.present,
                        dryRun ? request.written : request.size,
                        dryRun || !request.isSized()))
                .filter(change -> !change.resource().same(change.from(), change.to()))
                .toList();
    }

    /** Whether some request is, or under a dry run would be, other than the template's. */
    public boolean differsFromTemplate() {
        return requests.stream().anyMatch(request -> !request.resource.same(request.size, request.written));
    }

    /** The template's requests, the present ones, the rule and its figures. */
    public List<String> sentences() {
        var sentences = new ArrayList<String>();
        if (leftAlone != null) {
            sentences.add("It is not sized, since " + leftAlone + ".");
        } else if (dryRun) {
            sentences.add("It is not sized, since it can run on a node that is under a dry run.");
        }
        requests.stream()
                .filter(request -> leftAlone == null || !request.isAsWritten())
                .forEach(request -> sentences.add(request.sentence(dryRun)));
        return sentences;
    }

    /** Why the advice for that container is not applied. */
    public List<String> notesOn(String container) {
        if (leftAlone != null) {
            return List.of("Its pods are not sized, since for the newest %s.".formatted(leftAlone));
        }
        return requests.stream()
                .filter(request -> request.container.equals(container)
                        && !request.isSized()
                        && !request.because.equals(Sizer.NO_ADVICE))
                .map(request -> "Its %s is not sized, since %s.".formatted(request.resource.word(), request.because))
                .toList();
    }
}
