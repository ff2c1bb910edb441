package dev.anabranch.sqllogic.packaging;

import static dev.anabranch.sqllogic.packaging.Jvm.ALL_JAR;
import static dev.anabranch.sqllogic.packaging.Jvm.JAR;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.anabranch.jdbc.shell.Main;
import dev.anabranch.sqllogic.lakehouse.GlueStandIn;
import dev.anabranch.sqllogic.packaging.Jvm.Outcome;
import dev.anabranch.storage.s3.AwsStandIn;
import dev.anabranch.storage.s3.SignedRequest;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;

/** The SDK finds its ways of signing in by name, so each is tried from the packaged jars. */
@Tag("servers")
class AwsSignInIT {
  private static final String URL = "jdbc:anabranch:s3://lake/w?s3.path-style-access=true";
  private static final String PASSWORD = "secret";

  @TempDir Path folder;

  private AwsStandIn aws;
  private AwsHome home;

  @BeforeEach
  void start() throws Exception {
    home = AwsHome.in(folder);
    aws = new AwsStandIn();
    aws.answer(AwsHome::answer);
  }

  @AfterEach
  void stop() {
    aws.close();
  }

  private Jvm signingInBy(String way) {
    return Jvm.own(folder)
        .with(home.environment(way, "http://127.0.0.1:" + aws.port(), aws.port()));
  }

  private Outcome shell(String way, String url) throws Exception {
    return signingInBy(way).flagged(home.flags(), JAR, Main.class, url, "-c", "SELECT 'row ' || 1");
  }

  private static List<String> signersOf(AwsStandIn server, String path) {
    return server.takeRequests().stream()
        .filter(request -> request.path().startsWith(path))
        .map(SignedRequest::signer)
        .distinct()
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"role", "web", "sso", "login", "container"})
  void eachJarSignsAsTheIdentityThatIsSetUp(String way) throws Exception {
    Outcome shell = shell(way, URL);
    assertThat(shell.err()).isEmpty();
    assertThat(shell.out()).contains("row 1");
    assertThat(signersOf(aws, "/lake")).containsExactly(way);
    for (Path jar : List.of(ALL_JAR, JAR.resolveSibling("anabranch-spark.jar"))) {
      AwsHome.in(folder);
      // Spark brings SLF4J.
      Outcome probe =
          signingInBy(way).main(home.flags(), jar, List.of(StoreProbe.class, Logger.class));
      assertThat(probe.exitCode()).as(probe.err()).isZero();
      assertThat(signersOf(aws, "/lake")).containsExactly(way);
    }
  }

  @Test
  void aProfileThatTheConnectionNamesWinsOverTheEnvironment() throws Exception {
    assertThat(shell("web", URL + "&client.profile-name=role").err()).isEmpty();
    assertThat(signersOf(aws, "/lake")).containsExactly("role");
  }

  @ParameterizedTest
  @CsvSource({
    "role,       the profile 'role',     Ask your administrator",
    "web,        the web identity token, Ask your administrator",
    "sso,        the profile 'sso',      expired",
    "login,      the profile 'login',    Ask your administrator",
    "sourceless, role_arn,               source_profile",
    "misspelt,   AWS_PROFILE,            misspelt"
  })
  void aWayThatFailsIsReportedAndNoOtherIsTried(String way, String source, String reason)
      throws Exception {
    aws.answer(
        request ->
            AwsHome.serviceOf(request).matches("sts|sso|ssooidc|signin")
                ? Optional.of(AwsHome.refusal(request))
                : AwsHome.answer(request));
    assertThat(shell(way, URL).err()).contains("28000", source, reason).doesNotContain("hush");
    assertThat(aws.takeRequests())
        .noneMatch(request -> request.path().matches("/(lake|container).*"));
  }

  @Test
  void s3StsAndGlueAreReachedThroughHttpsProxy() throws Exception {
    Path keys = folder.resolve("keys.p12");
    try (AwsStandIn secure = new AwsStandIn(httpsServer(keys));
        GlueStandIn glue = new GlueStandIn(folder.resolve("glue").toString());
        TunnelProxy proxy = new TunnelProxy(secure.port())) {
      secure.answer(request -> glue.answer(request).or(() -> AwsHome.answer(request)));
      Map<String, String> environment = home.environment("role", "https://%s.test", aws.port());
      environment.put("HTTPS_PROXY", proxy.url());
      List<String> flags = new ArrayList<>(home.flags());
      flags.addAll(
          List.of(
              "-Djavax.net.ssl.trustStore=" + keys,
              "-Djavax.net.ssl.trustStorePassword=" + PASSWORD));
      Outcome shell =
          Jvm.own(folder)
              .with(environment)
              .flagged(
                  flags,
                  JAR,
                  Main.class,
                  URL
                      + "&rest.uri=https://glue.test/iceberg&rest.writable=true&rest.sigv4-enabled=true&rest.signing-name=glue",
                  "-c",
                  "CREATE SCHEMA rest.db; CREATE TABLE rest.db.t (v INT); INSERT INTO rest.db.t VALUES 7;"
                      + " CREATE TABLE t AS SELECT * FROM rest.db.t; SELECT 'row ' || v FROM t");
      assertThat(shell.err()).isEmpty();
      assertThat(shell.out()).contains("row 7");
      assertThat(proxy.targets()).containsOnly("s3.test:443", "sts.test:443", "glue.test:443");
      assertThat(signersOf(secure, "/iceberg")).containsExactly("role");
    }
  }

  private static HttpsServer httpsServer(Path keys) throws Exception {
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=dns:s3.test,dns:sts.test,dns:glue.test",
                "-keystore",
                keys.toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
    managers.init(
        KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    return server;
  }
}
