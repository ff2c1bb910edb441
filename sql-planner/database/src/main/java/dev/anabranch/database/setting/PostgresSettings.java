package dev.anabranch.database.setting;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The settings of PostgreSQL's that scripts and frameworks send, and that change no result here.
 * One that would is accepted only with the value that describes what we do anyway.
 */
final class PostgresSettings {
  private static final String ANY = "(?s).*";
  private static final String ON = "on|true|yes|1";
  private static final String OFF = "off|false|no|0";
  private static final String NO_LIMIT = "0 *(ms|s|min)?";

  /** {@code accepted} is a pattern over the value in lower case. */
  private record Setting(String fallback, String accepted) {}

  private static final Map<String, Setting> KNOWN = new TreeMap<>();

  static {
    add(ANY, "", "application_name", "lc_messages", "temp_tablespaces");
    add(ANY, "notice", "client_min_messages");
    add(ANY, "warning", "log_min_messages");
    add(ANY, "none", "log_statement");
    add(ANY, "-1", "log_min_duration_statement");
    add(ANY, "content", "xmloption");
    add(ANY, "4MB", "work_mem");
    add(ANY, "64MB", "maintenance_work_mem");
    add(ANY, "1s", "deadlock_timeout");
    add(ANY, "4", "random_page_cost");
    add(ANY, "auto", "plan_cache_mode");
    add(ANY, "2", "max_parallel_workers_per_gather");
    add(
        ANY,
        "on",
        "check_function_bodies",
        "escape_string_warning",
        "row_security",
        "synchronous_commit",
        "jit",
        "enable_seqscan",
        "enable_indexscan",
        "enable_bitmapscan",
        "enable_nestloop",
        "enable_hashjoin",
        "enable_mergejoin");
    add(ON, "on", "standard_conforming_strings");
    add(OFF, "off", "default_with_oids");
    add(
        NO_LIMIT,
        "0",
        "idle_in_transaction_session_timeout",
        "idle_session_timeout",
        "transaction_timeout");
    add("utf-?8|unicode", "UTF8", "client_encoding");
    add("iso(, *(mdy|ymd))?", "ISO, MDY", "datestyle");
    add("postgres", "postgres", "intervalstyle");
    add("[123]", "1", "extra_float_digits");
    add("hex", "hex", "bytea_output");
    add("|pg_default", "", "default_tablespace");
    add("heap", "heap", "default_table_access_method");
    add("origin|local", "origin", "session_replication_role");
  }

  private PostgresSettings() {}

  private static void add(String accepted, String fallback, String... names) {
    Stream.of(names).forEach(name -> KNOWN.put(name, new Setting(fallback, accepted)));
  }

  static boolean has(String name) {
    return KNOWN.containsKey(name);
  }

  static Stream<String> names() {
    return KNOWN.keySet().stream();
  }

  static Optional<String> defaultOf(String name) {
    return Optional.ofNullable(KNOWN.get(name)).map(Setting::fallback);
  }

  static String parse(String name, String value) {
    Setting setting = requireNonNull(KNOWN.get(name));
    if (!Names.fold(value).matches(setting.accepted())) {
      throw SqlState.NOT_SUPPORTED.error(
          "A %s other than '%s' is not supported.", name, setting.fallback());
    }
    return value;
  }

  static String onOrOff(String name, String value) {
    if (!Names.fold(value).matches(ON + "|" + OFF)) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The setting %s cannot be '%s'. Give on or off.", name, value);
    }
    return Names.fold(value).matches(ON) ? "on" : "off";
  }
}
