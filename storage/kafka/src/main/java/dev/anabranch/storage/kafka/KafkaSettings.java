package dev.anabranch.storage.kafka;

import static java.util.stream.Collectors.joining;

import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.TopicReader;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/** The configuration of Kafka's clients for one source. */
final class KafkaSettings {
  private static final String USUAL_PATIENCE_MILLIS = "30000";

  private static final Pattern NAMES_CLASSES =
      Pattern.compile(
          "sasl\\.jaas\\.config|.*\\.class(es)?|metric\\.reporters|security\\.providers");

  /** Matches a quoted value too, which may be a password and must stay as it is. */
  private static final Pattern KAFKAS_PACKAGE =
      Pattern.compile(
          "(\"(?:\\\\.|[^\"\\\\])*+\"|'[^']*')|(?<![^\\s,;/])org\\.apache\\.kafka(?=\\.)");

  private final Map<String, Object> values = new HashMap<>();

  KafkaSettings(SourceSettings source) {
    Map<String, String> given = source.clientProperties();
    String user = given.remove("user");
    String password = Objects.requireNonNullElse(given.remove("password"), "");
    values.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, "false");
    values.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
    values.put(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, USUAL_PATIENCE_MILLIS);
    if (user != null) {
      String mechanism = given.getOrDefault(SaslConfigs.SASL_MECHANISM, "PLAIN");
      Class<?> login =
          mechanism.startsWith("SCRAM") ? ScramLoginModule.class : PlainLoginModule.class;
      values.put(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, "SASL_SSL");
      values.put(SaslConfigs.SASL_MECHANISM, mechanism);
      values.put(
          SaslConfigs.SASL_JAAS_CONFIG,
          "%s required username=%s password=%s;"
              .formatted(login.getName(), quote(user), quote(password)));
    }
    given.forEach(
        (key, value) ->
            values.put(key, NAMES_CLASSES.matcher(key).matches() ? relocated(value) : value));
    if (!values.containsKey(SaslConfigs.SASL_JAAS_CONFIG)
        && given
            .getOrDefault(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, "")
            .toUpperCase(Locale.ROOT)
            .startsWith("SASL")) {
      loginOfTheJvm().ifPresent(login -> values.put(SaslConfigs.SASL_JAAS_CONFIG, login));
    }
    values.putIfAbsent(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, "" + patience().toMillis());
    values.put(
        CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG,
        source.url().substring(TopicReader.URL_PREFIX.length()));
  }

  /** The packaged jar has Kafka's classes under another package than the one that users write. */
  private static String relocated(String text) {
    String actual = KafkaException.class.getPackageName().replaceFirst("\\.common$", "");
    return KAFKAS_PACKAGE.matcher(text).replaceAll(match -> match.group(1) == null ? actual : "$1");
  }

  /** The JAAS file's entry for Kafka, if it names a class that is elsewhere here. */
  private static Optional<String> loginOfTheJvm() {
    AppConfigurationEntry[] entries;
    try {
      entries = Configuration.getConfiguration().getAppConfigurationEntry("KafkaClient");
    } catch (SecurityException e) {
      // Its message may quote a part of a password.
      throw SqlState.INVALID_ARGUMENT.error(
          "The file that java.security.auth.login.config names is missing, or is not in JAAS's form.");
    }
    if (entries == null || entries.length != 1) {
      return Optional.empty();
    }
    String module = relocated(entries[0].getLoginModuleName());
    return module.equals(entries[0].getLoginModuleName())
        ? Optional.empty()
        : Optional.of(
            entries[0].getOptions().entrySet().stream()
                .map(option -> option.getKey() + "=" + quote(String.valueOf(option.getValue())))
                .collect(joining(" ", module + " required ", ";")));
  }

  private static String quote(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  /** How long a broker may stay silent. */
  Duration patience() {
    String millis = String.valueOf(values.get(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG));
    if (!millis.matches("\\d{1,9}")) {
      throw SqlState.INVALID_ARGUMENT.error(
          "default.api.timeout.ms cannot be '%s'. Give a number.", millis);
    }
    return Duration.ofMillis(Long.parseLong(millis));
  }

  /** Kafka looks for its own classes through the thread's class loader. */
  <T> T open(Map<String, Object> fixed, Function<Map<String, Object>, T> client) {
    Map<String, Object> all = new HashMap<>(values);
    all.putAll(fixed);
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(KafkaException.class.getClassLoader());
    try {
      return client.apply(all);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  static AnabranchException failure(SourceSettings source, String doing, Throwable cause) {
    return source.failure(
        cause instanceof AuthenticationException
            ? SqlState.BAD_CREDENTIALS
            : SqlState.SOURCE_FAILED,
        doing,
        cause);
  }
}
