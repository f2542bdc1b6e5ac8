package dev.loadline.agent.monitor;

/** Pulls one number out of a source's text. */
interface Extractor {
    Extractor WHOLE_TEXT = text -> NumberText.parse(text, "the text");

    double numberIn(String text) throws MonitorException;
}
