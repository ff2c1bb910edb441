package dev.anabranch.jdbc.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Headless Chromium, driven over WebDriver by the {@code chromedriver} on the path. */
final class Browser implements AutoCloseable {
  private static final String ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
  private static final String SETTLE =
      """
      const done = arguments[0];
      let calm = 0;
      const look = () => {
        calm = document.querySelector("[aria-busy], main:empty, .pane:empty") ? 0 : calm + 1;
        // Scroll events are delivered with the next frame, and may start more work.
        if (calm === 3) done();
        else requestAnimationFrame(look);
      };
      look();""";

  private final ObjectMapper json = new ObjectMapper();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Process driver;
  private String session;

  Browser() throws IOException {
    driver = new ProcessBuilder("chromedriver", "--port=0").redirectErrorStream(true).start();
    BufferedReader log = driver.inputReader();
    String started =
        log.lines().filter(line -> line.contains("successfully")).findFirst().orElseThrow();
    session = "http://127.0.0.1:" + started.replaceAll("\\D", "") + "/session";
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"));
    if (System.getProperty("user.name").equals("root")) {
      flags.add("--no-sandbox");
    }
    Map<String, Object> wanted =
        Map.of(
            "goog:chromeOptions", Map.of("args", flags),
            "goog:loggingPrefs", Map.of("browser", "SEVERE"),
            "timeouts", Map.of("script", 120_000));
    try {
      session +=
          "/"
              + post("", Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                  .get("sessionId")
                  .asText();
      Map<String, Object> size =
          Map.of("width", 1200, "height", 700, "deviceScaleFactor", 1, "mobile", false);
      post(
          "/goog/cdp/execute", Map.of("cmd", "Emulation.setDeviceMetricsOverride", "params", size));
    } catch (IOException e) {
      driver.destroy();
      throw e;
    }
  }

  private JsonNode post(String path, Object body) throws IOException {
    return send(
        request(path).POST(HttpRequest.BodyPublishers.ofString(json.writeValueAsString(body))));
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(session + path));
  }

  private JsonNode send(HttpRequest.Builder request) throws IOException {
    try {
      HttpResponse<String> reply = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
      if (reply.statusCode() != 200) {
        throw new IOException(reply.body());
      }
      return json.readTree(reply.body()).get("value");
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }

  void open(String url) throws IOException {
    post("/url", Map.of("url", url));
    await(SETTLE);
  }

  void reload() throws IOException {
    post("/refresh", Map.of());
    await(SETTLE);
  }

  void back() throws IOException {
    post("/back", Map.of());
    await(SETTLE);
  }

  /** The value of an expression in which {@code e} is the first element that matches. */
  JsonNode of(String selector, String expression) throws IOException {
    String script = "const e = document.querySelector(arguments[0]); return " + expression;
    return post("/execute/sync", Map.of("script", script, "args", List.of(selector)));
  }

  void scroll(String selector, int left, int top) throws IOException {
    of(selector, "e.scrollTo(%d, %d)".formatted(left, top));
    await(SETTLE);
  }

  /** Whether a person sees both corners of the element, with nothing over them and no scrolling. */
  boolean shows(String selector) throws IOException {
    String corners =
        """
        (box => [[box.left + 3, box.top + 5], [box.right - 3, box.bottom - 5]]
          .every(point => e.contains(document.elementFromPoint(...point))))(e.getBoundingClientRect())""";
    return of(selector, corners).asBoolean();
  }

  void clickOn(String selector) throws IOException {
    post(element("css selector", selector) + "/click", Map.of());
    await(SETTLE);
  }

  /** Runs a script that calls its first argument with the result. */
  JsonNode await(String script) throws IOException {
    return post("/execute/async", Map.of("script", script, "args", List.of()));
  }

  List<String> texts(String selector) throws IOException {
    String script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)";
    return List.of(
        json.treeToValue(
            post("/execute/sync", Map.of("script", script, "args", List.of(selector))),
            String[].class));
  }

  void click(String text) throws IOException {
    String path = "//*[self::a or self::button][contains(., '" + text + "')]";
    post(element("xpath", path) + "/click", Map.of());
    await(SETTLE);
  }

  void type(String selector, String keys) throws IOException {
    post(element("css selector", selector) + "/value", Map.of("text", keys));
    await(SETTLE);
  }

  private String element(String using, String value) throws IOException {
    return "/element/"
        + post("/element", Map.of("using", using, "value", value)).get(ELEMENT).asText();
  }

  /** The errors that the page has had since the last call, refused loads among them. */
  List<String> errors() throws IOException {
    return post("/se/log", Map.of("type", "browser")).findValuesAsText("message");
  }

  void screenshot(String name) throws IOException {
    Files.write(
        Files.createDirectories(Path.of("target", "screenshots")).resolve(name + ".png"),
        Base64.getDecoder().decode(send(request("/screenshot")).asText()));
  }

  @Override
  public void close() throws IOException {
    try {
      send(request("").DELETE());
    } finally {
      driver.destroy();
    }
  }
}
