package dev.loadline.operator.dashboard.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.loadline.operator.dashboard.query.PodName;
import dev.loadline.operator.dashboard.query.QueryParameters;
import dev.loadline.operator.dashboard.query.RequestException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;

/** The JSON under {@code /api/v1/}. What is not known is left out. */
public final class ApiRoutes {
    private static final ObjectMapper JSON = new ObjectMapper()
            .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
            .setEnumNamingStrategy(EnumNamingStrategies.KEBAB_CASE)
            .registerModule(new SimpleModule().addSerializer(Instant.class, ToStringSerializer.instance));

    private ApiRoutes() {}

    public static void addTo(Router router, DashboardData data) {
        serve(router.route("/api/v1/nodes"), call -> data.nodes(QueryParameters.of(call)));
        serve(router.route("/api/v1/nodes/:name"), call -> data.node(call.pathParam("name")));
        serve(router.route("/api/v1/nodes/:name/history"), call -> data.charts(call.pathParam("name")));
        serve(router.route("/api/v1/workloads"), call -> data.workloads(QueryParameters.of(call)));
        serve(router.route("/api/v1/decisions"), call -> Map.of("decisions", data.decisions(QueryParameters.of(call))));
        serve(router.routeWithRegex("/api/v1/pods/(?<pod>[^/]+/[^/]+)/?"), call -> {
            var name = PodName.parse(call.pathParam("pod"));
            return data.pod(name).orElseThrow(name::notFound);
        });
        serve(
                router.route("/api/v1/history"),
                call -> data.clusterHistory(QueryParameters.of(call)).json());
        serve(router.route("/api/v1/replica"), call -> data.replica().get());
        serve(router.route("/api/*"), call -> {
            throw RequestException.notFound("No such route. Under /api/v1/ there are nodes, nodes/NAME, "
                    + "nodes/NAME/history, workloads, decisions, history, pods/NAMESPACE/NAME and replica.");
        });
    }

    private static void serve(Route route, Function<RoutingContext, Object> answer) {
        route.handler(call -> {
            try {
                send(call, answer.apply(call));
            } catch (RequestException e) {
                call.response().setStatusCode(e.status());
                send(call, Map.of("error", String.valueOf(e.getMessage())));
            }
        });
    }

    private static void send(RoutingContext call, Object value) {
        try {
            call.response().putHeader(HttpHeaders.CONTENT_TYPE, "application/json; charset=UTF-8");
            call.end(JSON.writeValueAsString(value));
        } catch (IOException e) {
            call.fail(e);
        }
    }
}
