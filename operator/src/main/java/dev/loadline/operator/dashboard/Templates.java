package dev.loadline.operator.dashboard;

import io.quarkus.qute.Engine;
import io.quarkus.qute.HtmlEscaper;
import io.quarkus.qute.ReflectionValueResolver;
import io.quarkus.qute.TemplateInstance;
import io.quarkus.qute.Variant;
import java.util.List;

/** The pages' templates. Every value that they print is escaped. */
final class Templates {
    private static final List<String> NAMES = List.of(
            "layout",
            "bar",
            "flags",
            "pager",
            "heading",
            "total",
            "usage",
            "log",
            "cluster",
            "node",
            "decisions",
            "why");

    private final Engine engine = Engine.builder()
            .addDefaults()
            .addValueResolver(new ReflectionValueResolver())
            .addResultMapper(new HtmlEscaper(List.of(Variant.TEXT_HTML)))
            .build();

    Templates() {
        Variant html = Variant.forContentType(Variant.TEXT_HTML);
        NAMES.forEach(name -> engine.putTemplate(name, engine.parse(Resources.template(name), html, name)));
    }

    TemplateInstance instance(String name) {
        return engine.getTemplate(name).instance();
    }
}
