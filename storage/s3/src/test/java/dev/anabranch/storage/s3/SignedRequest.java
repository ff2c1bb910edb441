package dev.anabranch.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * A request as a server saw it. It checks Signature Version 4 by the specification, without the
 * SDK.
 *
 * @param path and {@code query} as they were sent; the query may be null
 * @param headers by their names in lower case
 */
public record SignedRequest(
    String method, String path, String query, Map<String, String> headers, byte[] body) {
  private static final Pattern AUTHORIZATION =
      Pattern.compile(
          "AWS4-HMAC-SHA256 Credential=([^/]+)/(\\d+/([^/]+)/([^/]+)/aws4_request), SignedHeaders=([^,]+), Signature=(\\w+)");

  /** The secret that goes with a key's id in these tests. */
  public static String secretOf(String keyId) {
    return "hush-" + keyId;
  }

  /** The id of the key; empty if the request is unsigned. */
  public String signer() {
    return part(1);
  }

  public String region() {
    return part(3);
  }

  public String service() {
    return part(4);
  }

  private String part(int group) {
    Matcher parts = AUTHORIZATION.matcher(headers.getOrDefault("authorization", ""));
    return parts.matches() ? parts.group(group) : "";
  }

  public Map<String, String> parameters() {
    Map<String, String> parameters = new TreeMap<>();
    for (String pair : query == null ? new String[0] : query.split("&")) {
      String[] halves = (pair + "=").split("=", -1);
      parameters.put(URLDecoder.decode(halves[0], UTF_8), URLDecoder.decode(halves[1], UTF_8));
    }
    return parameters;
  }

  /** Whether the signature is right, and covers each of AWS's own headers. */
  public boolean isAuthentic() {
    List<String> signed = List.of(part(5).split(";"));
    if (!signed.contains("host")
        || !headers.keySet().stream()
            .filter(name -> name.startsWith("x-amz-"))
            .allMatch(signed::contains)) {
      return false;
    }
    boolean s3 = List.of("s3", "s3express").contains(service());
    boolean hasHash = !s3 || !"UNSIGNED-PAYLOAD".equals(headers.get("x-amz-content-sha256"));
    try {
      String canonical =
          String.join(
              "\n",
              method,
              s3 ? path : encode(path).replace("%2F", "/"),
              parameters().entrySet().stream()
                  .map(pair -> encode(pair.getKey()) + "=" + encode(pair.getValue()))
                  .collect(joining("&")),
              signed.stream()
                  .map(name -> name + ":" + headers.get(name).strip().replaceAll(" +", " ") + "\n")
                  .collect(joining()),
              part(5),
              hasHash ? hash(body) : "UNSIGNED-PAYLOAD");
      String text =
          String.join(
              "\n",
              "AWS4-HMAC-SHA256",
              headers.get("x-amz-date"),
              part(2),
              hash(canonical.getBytes(UTF_8)));
      byte[] key = ("AWS4" + secretOf(signer())).getBytes(UTF_8);
      for (String step : Stream.concat(Stream.of(part(2).split("/")), Stream.of(text)).toList()) {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        key = mac.doFinal(step.getBytes(UTF_8));
      }
      return HexFormat.of().formatHex(key).equals(part(6));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String hash(byte[] bytes) throws GeneralSecurityException {
    return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replace("%7E", "~");
  }
}
