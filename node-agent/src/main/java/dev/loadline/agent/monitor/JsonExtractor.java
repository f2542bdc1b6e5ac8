package dev.loadline.agent.monitor;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.Locale;

/** The number, or the string holding one, that a JSON pointer (RFC 6901) names. */
final class JsonExtractor implements Extractor {
    /** Python prints NaN in JSON, and one in another field should not spoil this one. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(JsonReadFeature.ALLOW_LEADING_PLUS_SIGN_FOR_NUMBERS)
            .enable(JsonReadFeature.ALLOW_LEADING_DECIMAL_POINT_FOR_NUMBERS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .build();

    private final JsonPointer pointer;

    JsonExtractor(String pointer) throws MonitorException {
        try {
            this.pointer = JsonPointer.compile(pointer.strip());
        } catch (IllegalArgumentException e) {
            throw new MonitorException("extract.jsonPointer must start with a slash, as in /queue/depth");
        }
    }

    @Override
    public double numberIn(String text) throws MonitorException {
        JsonNode node = parse(text).at(pointer);
        String what = "the JSON at " + pointer;
        if (node.isNumber()) {
            return NumberText.finite(node.doubleValue(), what);
        }
        if (node.isTextual()) {
            return NumberText.parse(node.textValue(), what);
        }
        if (node.isMissingNode()) {
            throw new MonitorException("the JSON has nothing at " + pointer);
        }
        throw new MonitorException(
                what + " is of type " + node.getNodeType().name().toLowerCase(Locale.ROOT) + ", not a number");
    }

    private static JsonNode parse(String text) throws MonitorException {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String where = at == null ? "" : " (line " + at.getLineNr() + ", column " + at.getColumnNr() + ")";
            throw new MonitorException("the text is not one JSON document with distinct keys" + where);
        }
    }
}
