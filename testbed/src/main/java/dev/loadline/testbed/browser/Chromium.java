package dev.loadline.testbed.browser;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import dev.loadline.testbed.process.SearchPath;
import dev.loadline.testbed.process.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The Chromium on PATH, headless, under Playwright. It downloads nothing and dials nothing but what it is sent to. */
public final class Chromium implements AutoCloseable {
    public static final String MISSING = "Chromium is not on PATH. On Debian: apt-get install chromium";

    private static final List<String> FLAGS = List.of(
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");

    private final Playwright playwright;
    private final Browser browser;

    public Chromium() {
        Path program = find().orElseThrow(() -> new IllegalStateException(MISSING));
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        try {
            browser = playwright
                    .chromium()
                    .launch(new BrowserType.LaunchOptions()
                            .setExecutablePath(program)
                            .setArgs(FLAGS));
        } catch (RuntimeException e) {
            playwright.close();
            throw e;
        }
    }

    public static Optional<Path> find() {
        return Stream.of("chromium", "chromium-browser", "google-chrome")
                .flatMap(name -> SearchPath.find(name).stream())
                .findFirst();
    }

    /** A window of 1280 by 900 with an empty cache. */
    public Page newPage() {
        Page page = browser.newPage(new Browser.NewPageOptions().setViewportSize(1280, 900));
        page.setDefaultTimeout((double) Wait.PATIENCE.toMillis());
        return page;
    }

    @Override
    public void close() {
        playwright.close();
    }
}
