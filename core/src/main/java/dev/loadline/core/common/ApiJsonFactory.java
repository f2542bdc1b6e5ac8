package dev.loadline.core.common;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Parses whatever JSON the API server stores. Jackson's default limits are lower than the API server's, and an object
 * past one fails the whole list that it came in. Here the API server's limit on an object's size is the only one.
 */
public final class ApiJsonFactory extends JsonFactory {
    /** Often half of a pod. Views never read it; admission does. */
    public static final String MANAGED_FIELDS = "managedFields";

    /** Far deeper than any field that Loadline reads, and shallow enough for code that recurses. */
    static final int MAX_DEPTH = 64;

    private static final long serialVersionUID = 1;

    private final Set<String> skippedFields;

    /** Objects and lists in fields of these names, at any depth, are given as empty. */
    public ApiJsonFactory(String... skippedFields) {
        super(new JsonFactoryBuilder()
                // Users choose the keys of labels and annotations, and can choose ones whose hashes collide.
                .disable(Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNameLength(Integer.MAX_VALUE)
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNumberLength(Integer.MAX_VALUE)
                        .maxNestingDepth(Integer.MAX_VALUE)
                        .build()));
        this.skippedFields = new HashSet<>(List.of(skippedFields));
    }

    @Override
    public JsonParser createParser(InputStream json) throws IOException {
        return new PruningParser(super.createParser(json));
    }

    @Override
    public JsonParser createParser(byte[] json) throws IOException {
        return new PruningParser(super.createParser(json));
    }

    /** Gives objects and lists at {@link #MAX_DEPTH} as empty, and those of the skipped fields too. */
    private final class PruningParser extends JsonParserDelegate {
        PruningParser(JsonParser parser) {
            super(parser);
        }

        @Override
        public @Nullable JsonToken nextToken() throws IOException {
            JsonToken current = delegate.currentToken();
            boolean prune = current != null
                    && current.isStructStart()
                    && (delegate.getParsingContext().getNestingDepth() >= MAX_DEPTH
                            || skippedFields.contains(delegate.currentName()));
            return prune ? delegate.skipChildren().currentToken() : delegate.nextToken();
        }
    }
}
