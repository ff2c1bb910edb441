package dev.anabranch.sqllogic.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.s3.AwsStandIn.Reply;
import dev.anabranch.storage.s3.SignedRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.ECPublicKey;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A home folder as AWS's command line leaves it, with a profile for each way of signing in, and the
 * answers of the services behind them. Each way ends in a key that is named after it. The cached
 * logins have expired, so that they must be renewed.
 */
record AwsHome(Path folder) {
  private static final String SESSION = "arn:aws:iam::1:user/ada";

  static AwsHome in(Path folder) throws IOException, GeneralSecurityException {
    AwsHome home = new AwsHome(folder);
    home.write("hosts", "127.0.0.1 localhost\n");
    home.write("token", "hush-web");
    home.write(
        ".aws/config",
        """
        [profile base]
        aws_access_key_id = base
        aws_secret_access_key = hush-base
        [profile role]
        role_arn = arn:aws:iam::1:role/writer
        source_profile = base
        [profile sourceless]
        role_arn = arn:aws:iam::1:role/writer
        aws_access_key_id = base
        aws_secret_access_key = hush-base
        [profile sso]
        sso_session = work
        sso_account_id = 1
        sso_role_name = writer
        [sso-session work]
        sso_region = eu-west-1
        sso_start_url = https://start.test
        [profile login]
        login_session = %s
        [profile container]
        output = json
        """
            .formatted(SESSION));
    home.write(
        ".aws/sso/cache/" + digest("SHA-1", "work") + ".json",
        """
        {"accessToken": "hush-old", "expiresAt": "2020-01-01T00:00:00Z", "refreshToken": "hush-refresh",
         "clientId": "c", "clientSecret": "hush-client", "registrationExpiresAt": "2999-01-01T00:00:00Z",
         "region": "eu-west-1", "startUrl": "https://start.test"}""");
    home.write(
        ".aws/login/cache/" + digest("SHA-256", SESSION) + ".json",
        """
        {"accessToken": {"accessKeyId": "old", "secretAccessKey": "hush-old", "sessionToken": "hush",
          "accountId": "1", "expiresAt": "2020-01-01T00:00:00Z"},
         "clientId": "c", "refreshToken": "hush-refresh", "dpopKey": "%s"}"""
            .formatted(newProofKey()));
    return home;
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  private static String digest(String algorithm, String text) throws GeneralSecurityException {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes(UTF_8)));
  }

  /** A P-256 key in the DER of SEC 1, in Base64. */
  private static String newProofKey() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    KeyPair pair = generator.generateKeyPair();
    ECPublicKey point = (ECPublicKey) pair.getPublic();
    String der =
        "30770201010420%064xa00a06082a8648ce3d030107a14403420004%064x%064x"
            .formatted(
                ((ECPrivateKey) pair.getPrivate()).getS(),
                point.getW().getAffineX(),
                point.getW().getAffineY());
    return Base64.getEncoder().encodeToString(HexFormat.of().parseHex(der));
  }

  /** With them, a JVM can resolve no host's name, and so reaches nothing but loopback. */
  List<String> flags() {
    return List.of(
        "-Xmx512m",
        "-XX:TieredStopAtLevel=1",
        "-Duser.home=" + folder,
        "-Djdk.net.hosts.file=" + folder.resolve("hosts"));
  }

  /**
   * Chooses a way: a profile, or {@code web}. The container's credentials, which come later in the
   * SDK's chain, are always on offer.
   *
   * @param endpoint of every service, with {@code %s} for its name if it is in the host
   */
  Map<String, String> environment(String way, String endpoint, int loopbackPort) {
    Map<String, String> variables = new HashMap<>();
    variables.put("HOME", folder.toString());
    variables.put("AWS_CONFIG_FILE", folder.resolve(".aws/config").toString());
    variables.put("AWS_SHARED_CREDENTIALS_FILE", folder.resolve(".aws/credentials").toString());
    variables.put("AWS_REGION", "eu-west-1");
    variables.put(
        "AWS_CONTAINER_CREDENTIALS_FULL_URI", "http://127.0.0.1:" + loopbackPort + "/container");
    variables.put("AWS_ENDPOINT_URL", endpoint.replace("%s", "s3"));
    for (String service : List.of("sts", "sso", "sso_oidc", "signin")) {
      String name = service.replace("_", "");
      variables.put(
          "AWS_ENDPOINT_URL_" + service.toUpperCase(Locale.ROOT),
          endpoint.replace("%s", name) + "/" + name);
    }
    if (way.equals("web")) {
      variables.put("AWS_WEB_IDENTITY_TOKEN_FILE", folder.resolve("token").toString());
      variables.put("AWS_ROLE_ARN", "arn:aws:iam::1:role/writer");
    } else {
      variables.put("AWS_PROFILE", way);
    }
    return variables;
  }

  /** Grants what comes with the right proof, and refuses the rest. */
  static Optional<Reply> answer(SignedRequest request) {
    String body = new String(request.body(), UTF_8);
    Instant later = Instant.now().plus(1, ChronoUnit.HOURS).truncatedTo(ChronoUnit.SECONDS);
    String granted =
        switch (serviceOf(request)) {
          case "sts" ->
              body.contains("WebIdentityToken=hush-web")
                  ? assumed("AssumeRoleWithWebIdentity", "web", later)
                  : request.signer().equals("base") ? assumed("AssumeRole", "role", later) : "";
          case "ssooidc" ->
              body.contains("hush-refresh")
                  ? "{\"accessToken\": \"hush-new\", \"expiresIn\": 3600}"
                  : "";
          case "sso" ->
              request.headers().containsValue("hush-new")
                  ? """
                    {"roleCredentials": {"accessKeyId": "sso", "secretAccessKey": "hush-sso",
                     "sessionToken": "hush", "expiration": %d}}"""
                      .formatted(later.toEpochMilli())
                  : "";
          case "signin" ->
              body.contains("hush-refresh") && request.headers().containsKey("dpop")
                  ? """
                    {"accessToken": {"accessKeyId": "login", "secretAccessKey": "hush-login", "sessionToken": "hush"},
                     "tokenType": "aws_sigv4", "expiresIn": 900, "refreshToken": "hush-refresh"}"""
                  : "";
          case "container" ->
              """
              {"AccessKeyId": "container", "SecretAccessKey": "hush-container", "Token": "hush", "Expiration": "%s"}"""
                  .formatted(later);
          default -> null;
        };
    return Optional.ofNullable(granted)
        .map(text -> text.isEmpty() ? refusal(request) : Reply.of(200, text));
  }

  /** The client of STS drops its endpoint's path. */
  static String serviceOf(SignedRequest request) {
    return request.path().equals("/") ? "sts" : request.path().split("/")[1];
  }

  private static String assumed(String action, String keyId, Instant expiry) {
    return """
        <%1$sResponse><%1$sResult><Credentials><AccessKeyId>%2$s</AccessKeyId>
        <SecretAccessKey>hush-%2$s</SecretAccessKey><SessionToken>hush</SessionToken>
        <Expiration>%3$s</Expiration></Credentials>
        <AssumedRoleUser><Arn>arn:aws:sts::1:assumed-role/writer/s</Arn></AssumedRoleUser>
        </%1$sResult></%1$sResponse>"""
        .formatted(action, keyId, expiry);
  }

  static Reply refusal(SignedRequest request) {
    return serviceOf(request).equals("sts")
        ? Reply.of(
            403,
            "<ErrorResponse><Error><Code>AccessDenied</Code><Message>Ask your administrator</Message></Error></ErrorResponse>")
        : Reply.of(401, "{\"message\": \"Ask your administrator\"}");
  }
}
