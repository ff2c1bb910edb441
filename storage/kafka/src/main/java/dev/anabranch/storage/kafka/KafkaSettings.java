package dev.anabranch.storage.kafka;

import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.TopicReader;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/** The configuration of Kafka's clients for one source. */
final class KafkaSettings {
  private static final String USUAL_PATIENCE_MILLIS = "30000";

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
    values.putAll(given);
    values.putIfAbsent(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, "" + patience().toMillis());
    values.put(
        CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG,
        source.url().substring(TopicReader.URL_PREFIX.length()));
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
