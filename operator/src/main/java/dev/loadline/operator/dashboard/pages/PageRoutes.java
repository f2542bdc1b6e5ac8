package dev.loadline.operator.dashboard.pages;

import dev.loadline.core.common.Texts;
import dev.loadline.core.decision.Decision;
import dev.loadline.core.history.HistoryChart;
import dev.loadline.operator.dashboard.api.DashboardData;
import dev.loadline.operator.dashboard.api.NodeList;
import dev.loadline.operator.dashboard.api.PodPlacement;
import dev.loadline.operator.dashboard.api.WorkloadList;
import dev.loadline.operator.dashboard.api.WorkloadRow;
import dev.loadline.operator.dashboard.query.PodName;
import dev.loadline.operator.dashboard.query.QueryParameters;
import dev.loadline.operator.dashboard.query.RequestException;
import io.quarkus.qute.Engine;
import io.quarkus.qute.Expression;
import io.quarkus.qute.HtmlEscaper;
import io.quarkus.qute.ReflectionValueResolver;
import io.quarkus.qute.StringTemplateLocation;
import io.quarkus.qute.TemplateInstance;
import io.quarkus.qute.Variant;
import io.vertx.core.file.FileSystem;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The pages. They are all at the top level and link relatively, so that they also work under a proxy's prefix. */
public final class PageRoutes {
    private static final int RECENT = 10;
    private static final Optional<Variant> HTML = Optional.of(Variant.forContentType(Variant.TEXT_HTML));

    private final DashboardData data;
    private final Engine templates;

    /** Every value that a template prints is escaped, and has no character that would disguise it. */
    public PageRoutes(DashboardData data, FileSystem files) {
        this.data = data;
        this.templates = Engine.builder()
                .addDefaults()
                .addValueResolver(new ReflectionValueResolver())
                .addResultMapper(new HtmlEscaper(List.of(Variant.TEXT_HTML)) {
                    @Override
                    public String map(Object result, Expression expression) {
                        return super.map(Texts.printable(result.toString()), expression);
                    }
                })
                .addLocator(name -> Optional.of(new StringTemplateLocation(
                        files.readFileBlocking("dashboard/pages/" + name + ".html")
                                .toString(),
                        HTML)))
                .build();
    }

    public void addTo(Router router) {
        router.route("/").handler(call -> render(call, "cluster", this::cluster));
        serve(router, "node", this::node);
        serve(router, "workloads", this::workloads);
        serve(router, "workload", this::workload);
        serve(router, "history", this::history);
        serve(router, "decisions", this::decisions);
        serve(router, "why", this::why);
    }

    /** After a closing slash the page's relative links would point below it, so the browser is sent up. */
    private void serve(Router router, String name, BiConsumer<QueryParameters, TemplateInstance> fill) {
        router.route("/" + name).handler(call -> {
            String path = call.request().path();
            int slashes = path.length() - path.replaceFirst("(?<!/)/+$", "").length();
            if (slashes == 0) {
                render(call, name, fill);
            } else {
                var query = QueryParameters.of(call);
                String target =
                        "../".repeat(slashes) + name + (query.parameters().isEmpty() ? "" : query.link());
                call.response()
                        .setStatusCode(HttpURLConnection.HTTP_MOVED_TEMP)
                        .putHeader("Location", target)
                        .end();
            }
        });
    }

    /** What is wrong with a request is shown on the page itself, under the form that caused it. */
    private void render(RoutingContext call, String name, BiConsumer<QueryParameters, TemplateInstance> fill) {
        var query = QueryParameters.of(call);
        TemplateInstance page = templates.getTemplate(name).data("tab", name, "query", query, "error", "");
        page.data("replica", data.replica().get())
                .data("f", new Formats(data.clock().instant()));
        try {
            fill.accept(query, page);
        } catch (RequestException e) {
            call.response().setStatusCode(e.status());
            page.data("error", e.getMessage());
        }
        call.response().putHeader("Content-Type", "text/html; charset=UTF-8").end(page.render());
    }

    private void cluster(QueryParameters query, TemplateInstance page) {
        page.data("levels", NodeList.LEVELS);
        NodeList list = data.nodes(query);
        page.data("list", list)
                .data("cells", HeatMapCell.of(list.nodes()))
                .data("named", list.nodes().size() <= HeatMapCell.MAX_NAMED);
        page.data("page", TablePage.of(list.nodes(), query.page()));
    }

    private void node(QueryParameters query, TemplateInstance page) {
        var detail = data.node(query.text("name"));
        page.data("detail", detail).data("recent", recent("node", detail.node().name()));
    }

    private void workloads(QueryParameters query, TemplateInstance page) {
        WorkloadList list = data.workloads(query);
        page.data("list", list).data("page", TablePage.of(list.workloads(), query.page()));
    }

    private void workload(QueryParameters query, TemplateInstance page) {
        WorkloadRow workload = data.workload(query);
        page.data("workload", workload).data("page", TablePage.of(data.decisionsAbout(workload), query.page()));
    }

    private void history(QueryParameters query, TemplateInstance page) {
        page.data("view", data.clusterHistory(query)).data("viewBox", HistoryChart.VIEW_BOX);
    }

    private void decisions(QueryParameters query, TemplateInstance page) {
        page.data("kinds", List.of(Decision.Kind.values()));
        page.data("page", TablePage.of(data.decisions(query), query.page()));
    }

    private void why(QueryParameters query, TemplateInstance page) {
        page.data("recent", recent("kind", "hint"));
        page.data("why", null).data("story", null).data("choices", List.of());
        if (query.text("pod").isEmpty()) {
            return;
        }
        PodName pod = PodName.parse(query.text("pod"));
        if (pod.namespace() == null) {
            List<PodName> namesakes = data.podsNamed(pod.name());
            if (namesakes.size() > 1) {
                page.data("choices", namesakes);
                return;
            }
            pod = namesakes.stream().findFirst().orElse(pod);
        }
        String uid = query.text("uid");
        PodPlacement current = data.pod(pod).orElse(null);
        PodPlacement why = current != null && (uid.isEmpty() || uid.equals(current.uid())) ? current : null;
        PodStory story = why != null
                ? PodStory.ofLiving(pod, why.uid(), data.decisionsAbout(pod))
                : PodStory.ofGone(pod, uid, current != null, data.decisionsAbout(pod));
        if (why == null && story.decisions().isEmpty()) {
            page.data("choices", data.podsNamed(pod.name()));
            throw pod.notFound();
        }
        String namespace = String.valueOf(pod.namespace());
        page.data("story", story)
                .data(
                        "replacement",
                        story.decisions().stream()
                                .flatMap(decision -> data.replacementFor(namespace, decision).stream())
                                .findFirst()
                                .orElse(null));
        if (why != null) {
            String node = query.node();
            var ranked = why.ranking().stream().filter(place -> place.name().contains(node));
            var ruledOut = why.ruledOut().stream().filter(out -> out.name().contains(node));
            page.data("why", why)
                    .data("ranked", TablePage.of(ranked.toList(), 1))
                    .data("ruledOut", TablePage.of(ruledOut.toList(), 1));
        }
    }

    private List<Decision> recent(String parameter, String value) {
        return data.decisions(new QueryParameters(Map.of(parameter, value))).stream()
                .limit(RECENT)
                .toList();
    }
}
