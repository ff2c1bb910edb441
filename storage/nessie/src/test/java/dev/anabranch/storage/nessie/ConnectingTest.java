package dev.anabranch.storage.nessie;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.anabranch.storage.config.ConnectionUrl;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.nessie.Gateway.Answer;
import dev.anabranch.storage.nessie.Gateway.Request;
import dev.anabranch.storage.warehouse.Warehouse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Settings, credentials, and servers that are down, slow or refusing. No real Nessie is needed. */
class ConnectingTest {
  private static final Answer CONFIGURATION =
      new Answer(
          200,
          "{\"defaultBranch\":\"main\",\"maxSupportedApiVersion\":2,\"noAncestorHash\":\"%s\"}"
              .formatted("2e".repeat(32)));
  private static final String TOKEN = "&nessie.authentication.token=hush-hush";
  private static final String PASSWORD =
      "&nessie.authentication.type=BASIC&nessie.authentication.username=ann"
          + "&nessie.authentication.password=hush-hush";

  private final Gateway server = new Gateway(request -> CONFIGURATION);

  @TempDir Path folder;

  ConnectingTest() throws IOException {}

  @AfterEach
  void stop() {
    server.close();
  }

  private static ConnectionUrl parse(String rest) {
    return ConnectionUrl.parse(ConnectionUrl.PREFIX + rest, Map.of());
  }

  private String url(String uri) {
    return folder.resolve("lake") + "?nessie.uri=" + uri;
  }

  private static void connect(String url) {
    Warehouse.open(parse(url).settings()).close();
  }

  private static void assertRefused(String state, Runnable action, String... texts) {
    AnabranchException error = catchThrowableOfType(AnabranchException.class, action::run);
    assertThat(error).hasMessageContainingAll(texts).hasMessageNotContaining("hush").hasNoCause();
    assertThat(error.state().code()).as(error.getMessage()).isEqualTo(state);
  }

  private static Answer nessieError(int status, String code, String message) {
    return new Answer(
        status,
        "{\"status\":%d,\"reason\":\"No\",\"errorCode\":\"%s\",\"message\":\"%s\"}"
            .formatted(status, code, message));
  }

  @Test
  void aServerThatIsDownIsNamedAndNoWarehouseIsMade() throws IOException {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String uri = "http://127.0.0.1:" + notListening.getLocalPort() + "/api/v2";
      assertRefused("08001", () -> connect(url(uri) + TOKEN), uri);
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aServerThatSaysNothingIsGivenUpOn() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String uri = "http://127.0.0.1:" + silent.getLocalPort() + "/api/v2";
      String url = url(uri) + TOKEN + "&nessie.transport.read-timeout=100";
      assertRefused("08001", () -> connect(url), uri, "did not answer in time");
    }
  }

  @Test
  void anAnswerThatNeverEndsIsGivenUpOn() {
    server.answer(
        request -> {
          request.exchange().getResponseHeaders().set("Content-Type", "application/json");
          request.exchange().sendResponseHeaders(200, 0);
          while (true) {
            request.exchange().getResponseBody().write(' ');
            request.exchange().getResponseBody().flush();
            Thread.sleep(10);
          }
        });
    String url = url(server.uri()) + "&nessie.transport.read-timeout=300";
    assertRefused("08001", () -> connect(url), server.uri(), "did not answer in time");
  }

  @ParameterizedTest
  @CsvSource({
    "401, UNKNOWN, 28000",
    "403, FORBIDDEN, 42501",
    "404, UNKNOWN, 08001",
    "429, TOO_MANY_REQUESTS, 08001",
    "500, UNKNOWN, 08001",
    "503, SERVICE_UNAVAILABLE, 08001"
  })
  void aRefusalThatRepeatsTheCredentialsIsReportedWithoutThem(
      int status, String code, String state) {
    String encoded = Base64.getEncoder().encodeToString("ann:hush-hush".getBytes(UTF_8));
    for (Gateway.Handler handler :
        new Gateway.Handler[] {
          request -> nessieError(status, code, "Not hush-hush, not " + request.authorization()),
          request -> new Answer(status, "<p>" + request.authorization())
        }) {
      server.answer(handler);
      for (String credentials : new String[] {TOKEN, PASSWORD}) {
        Runnable connect = () -> connect(url(server.uri()) + credentials);
        assertRefused(state, connect, server.uri(), "HTTP " + status);
        assertThat(catchThrowableOfType(AnabranchException.class, connect::run))
            .hasMessageNotContaining(encoded);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "<html>hush",
        "{}",
        "''",
        "{\"defaultBranch\":\"main\",\"maxSupportedApiVersion\":2}"
      })
  void whatIsNotNessiesSecondApiIsRefused(String body) {
    server.answer(request -> new Answer(200, body));
    assertRefused("08001", () -> connect(url(server.uri())), server.uri(), "/api/v2");
  }

  @Test
  void aServerThatFailsLaterIsNamed() {
    try (Warehouse warehouse = Warehouse.open(parse(url(server.uri()) + TOKEN).settings())) {
      for (Answer answer :
          new Answer[] {Answer.NONE, new Answer(502, "hush"), new Answer(200, "")}) {
        server.answer(request -> answer);
        assertRefused("58030", () -> warehouse.versions().ref("main"), server.uri(), "'main'");
      }
      server.answer(request -> new Answer(401, ""));
      assertRefused("28000", warehouse.versions()::refs, server.uri());
    }
  }

  @Test
  void eachKindOfCredentialsReachesTheServerAndNothingElse() throws IOException {
    String oauth2 =
        "&nessie.authentication.type=OAUTH2&nessie.authentication.oauth2.client-id=ann"
            + "&nessie.authentication.oauth2.client-secret=hush-hush"
            + "&nessie.authentication.oauth2.token-endpoint="
            + server.uri()
            + "/token";
    server.answer(this::guard);
    for (String credentials : new String[] {TOKEN, PASSWORD, oauth2}) {
      String url = url(server.uri()) + credentials;
      connect(url);
      assertThat(parse(url).withoutSecrets()).endsWith("?nessie.uri=" + server.uri());
      assertThat(parse(url).warnings()).isEmpty();
      assertRefused("28000", () -> connect(url.replace("hush-hush", "hush-wrong")), server.uri());
    }
    try (var files = Files.walk(folder)) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file).content().doesNotContain("hush"));
    }
  }

  private Answer guard(Request request) {
    String basic = "Basic " + Base64.getEncoder().encodeToString("ann:hush-hush".getBytes(UTF_8));
    if (!request.authorization().equals(basic)
        && !request.authorization().equals("Bearer hush-hush")) {
      return new Answer(401, "{\"error\":\"invalid_client\"}");
    }
    return request.line().endsWith("/token")
        ? new Answer(200, "{\"access_token\":\"hush-hush\",\"token_type\":\"bearer\"}")
        : CONFIGURATION;
  }

  @ParameterizedTest
  @CsvSource({
    "&nessie.ref=dev, 08001, branch",
    "&nessie.authentication.tokn=hush, 08001, nessie.authentication.token",
    "&nessie.authentication.token=hush%0A, 08001, line break",
    "&nessie.authentication.type=hush, 08001, BEARER",
    "&nessie.authentication.type=BEARER, 08001, nessie.authentication",
    "&nessie.authentication.oauth2.grant-type=device_code, 0A000, client_credentials",
    "&nessie.transport.read-timeout=0, 08001, milliseconds",
    "&nessie.uri=http://ann:hush@127.0.0.1/api/v2, 08001, no credentials",
    "&nessie.uri=http://127.0.0.1/api/v2?token=hush, 08001, no credentials",
    "&nessie.uri=127.0.0.1/api/v2, 08001, nessie.uri",
    "&sandbox=s, 0A000, sandbox"
  })
  void badSettingsAreRefusedBeforeAnyRequest(String more, String state, String text) {
    String url = url(server.uri()) + more;
    assertRefused(state, () -> connect(url), text);
    assertThat(parse(url).withoutSecrets()).doesNotContain("hush");
    assertThat(server.takeRequests()).isEmpty();
  }

  @Test
  void aWarehouseOpensOnlyWithTheKindOfRefsThatItWasMadeWith() throws IOException {
    assertRefused("0A000", () -> connect("mem:?nessie.uri=" + server.uri()), "mem:");
    String own = folder.resolve("own").toString();
    connect(own);
    assertRefused("08001", () -> connect(own + "?nessie.uri=" + server.uri()), "own branches");

    Path lake = folder.resolve("lake");
    Files.createDirectories(lake.resolve("sales"));
    Files.writeString(lake.resolve("sales/of-another-engine"), "");
    connect(url(server.uri()));
    assertRefused("08001", () -> connect(lake.toString()), "nessie.uri");
    assertRefused("08001", () -> connect(lake + "?" + TOKEN), "nessie.uri");
  }
}
