package dev.anabranch.storage.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.error.SqlState;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The proxy that a request goes through.
 *
 * @param user empty if it asks for none
 */
public record HttpProxy(String host, int port, String user, String password) {
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?i)(?:http://)?+(?!\\w+://)(?:([^:/]*)(?::(.*))?@)?([\\w.-]+|\\[[\\da-f:]+])(?::(\\d{1,5}))?/?");
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[?::1]?");

  /** The JVM's proxy for the target, or else the one that the environment names. */
  public static Optional<HttpProxy> of(URI target) {
    ProxySelector selector = ProxySelector.getDefault();
    for (Proxy proxy : selector == null ? List.<Proxy>of() : selector.select(target)) {
      if (proxy.type() == Proxy.Type.HTTP && proxy.address() instanceof InetSocketAddress address) {
        return Optional.of(new HttpProxy(address.getHostString(), address.getPort(), "", ""));
      }
    }
    return inEnvironment(target, System.getenv());
  }

  /** By {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}. */
  static Optional<HttpProxy> inEnvironment(URI target, Map<String, String> environment) {
    String name = target.getScheme().toUpperCase(Locale.ROOT) + "_PROXY";
    String address = variable(environment, name);
    String host = Objects.requireNonNullElse(target.getHost(), "").toLowerCase(Locale.ROOT);
    if (address.isEmpty()
        || LOOPBACK.matcher(host).matches()
        || Stream.of(variable(environment, "NO_PROXY").toLowerCase(Locale.ROOT).split("[,\\s]+"))
            .anyMatch(
                entry -> covers(entry, host) || covers(entry, host + ":" + target.getPort()))) {
      return Optional.empty();
    }
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches()) {
      // The error does not quote the value, which may hold a password.
      throw SqlState.INVALID_ARGUMENT.error(
          "The environment's %s takes an address such as http://host:3128.", name);
    }
    int port = parts.group(4) == null ? 80 : Integer.parseInt(parts.group(4));
    return Optional.of(
        new HttpProxy(parts.group(3), port, decode(parts.group(1)), decode(parts.group(2))));
  }

  /** The name in lower case wins, as it does for curl. */
  private static String variable(Map<String, String> environment, String name) {
    return environment
        .getOrDefault(name.toLowerCase(Locale.ROOT), environment.getOrDefault(name, ""))
        .strip();
  }

  private static boolean covers(String entry, String host) {
    String domain = entry.replaceFirst("^\\*?\\.", "");
    return entry.equals("*") || host.equals(domain) || host.endsWith("." + domain);
  }

  /** A plus sign, or a percent sign that starts no escape, stands for itself. */
  private static String decode(@Nullable String text) {
    return text == null
        ? ""
        : URLDecoder.decode(
            text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
