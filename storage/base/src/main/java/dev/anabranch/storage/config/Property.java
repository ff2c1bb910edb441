package dev.anabranch.storage.config;

import dev.anabranch.storage.error.SqlState;
import java.time.ZoneId;
import java.util.function.Supplier;

/** The connection properties. This list feeds the URL, the DataSource and the manual. */
@SuppressWarnings("ImmutableEnumChecker") // The suppliers hold no state.
public enum Property {
  BRANCH(
      "branch",
      ValueSyntax.NAME,
      () -> "main",
      "Where the connection starts; a tag or a hash makes it read-only"),
  CATALOG("catalog", ValueSyntax.NAME, () -> "lake", "The name of the catalog in SQL"),
  SCHEMA("schema", ValueSyntax.NAME, () -> "public", "The schema of unqualified names"),
  USER(
      "user",
      ValueSyntax.NAME,
      () -> System.getProperty("user.name", "unknown"),
      "The author of commits"),
  READ_ONLY("read_only", ValueSyntax.FLAG, () -> "false", "Write not one byte to the warehouse"),
  SANDBOX(
      "sandbox",
      ValueSyntax.NAME,
      () -> "",
      "A name: writes go to a temporary overlay that connections of that name share"),
  TIME_ZONE(
      "time_zone",
      ValueSyntax.ZONE,
      () -> ZoneId.systemDefault().getId(),
      "The zone in which instants are shown and parsed"),
  ISOLATION(
      "isolation",
      ValueSyntax.ISOLATION,
      () -> "snapshot",
      "The isolation level: read_committed, snapshot or serializable"),
  LOCK_TIMEOUT(
      "lock_timeout",
      ValueSyntax.DURATION,
      () -> "0",
      "How long to wait for a lock, such as 500ms; 0 is no limit"),
  STATEMENT_TIMEOUT(
      "statement_timeout",
      ValueSyntax.DURATION,
      () -> "0",
      "How long a statement may run, such as 30s; 0 is no limit"),
  THREADS(
      "threads",
      ValueSyntax.THREADS,
      () -> "" + Runtime.getRuntime().availableProcessors(),
      "Threads that one statement may use"),
  MEMORY_LIMIT(
      "memory_limit",
      ValueSyntax.SIZE,
      () -> "" + Runtime.getRuntime().maxMemory() / 2,
      "Memory for the connection's statements, such as 512MB"),
  CACHE_SIZE(
      "cache_size",
      ValueSyntax.SIZE,
      () -> "" + Runtime.getRuntime().maxMemory() / 4,
      "Memory for decoded columns; 0 keeps none"),
  TEMP_DIRECTORY(
      "temp_directory",
      ValueSyntax.PATH,
      () -> System.getProperty("java.io.tmpdir", "."),
      "Where statements spill"),
  EXTERNAL_ACCESS(
      "external_access",
      ValueSyntax.FLAG,
      () -> "true",
      "Whether SQL may name a file or a location"),
  NESSIE_URI(
      "nessie.uri", ValueSyntax.NAME, () -> "", "A Nessie server that keeps the branches and tags"),
  HIVE_URI(
      "hive.uri", ValueSyntax.NAME, () -> "", "A Hive Metastore to attach as the catalog hive"),
  HIVE_WRITABLE(
      "hive.writable", ValueSyntax.FLAG, () -> "false", "Whether SQL may change the catalog hive"),
  HIVE_TIMEOUT(
      "hive.timeout",
      ValueSyntax.SECONDS,
      () -> "30",
      "Seconds that a request to the metastore may take"),
  REST_URI(
      "rest.uri",
      ValueSyntax.NAME,
      () -> "",
      "An Iceberg REST catalog to attach as the catalog rest"),
  REST_WRITABLE(
      "rest.writable", ValueSyntax.FLAG, () -> "false", "Whether SQL may change the catalog rest"),
  REST_TIMEOUT(
      "rest.timeout",
      ValueSyntax.SECONDS,
      () -> "30",
      "Seconds that a request to the REST catalog may take"),
  DEBUG_OPTIMIZER(
      "debug.optimizer", ValueSyntax.FLAG, () -> "true", "For tests: false runs plans as written"),
  DEBUG_PRUNING(
      "debug.pruning", ValueSyntax.FLAG, () -> "true", "For tests: false reads every file"),
  DEBUG_SPILL(
      "debug.spill", ValueSyntax.FLAG, () -> "false", "For tests: true spills whatever can spill"),
  DEBUG_BATCH_ROWS(
      "debug.batch_rows",
      ValueSyntax.BATCH_ROWS,
      () -> "2048",
      "For tests: the most rows in a batch"),
  DEBUG_TAIL_COMMITS(
      "debug.tail_commits",
      ValueSyntax.BATCH_ROWS,
      () -> "",
      "For tests: flushes a table after this many small commits, if that is sooner");

  private final String key;
  private final ValueSyntax syntax;
  private final Supplier<String> fallback;
  private final String description;

  Property(String key, ValueSyntax syntax, Supplier<String> fallback, String description) {
    this.key = key;
    this.syntax = syntax;
    this.fallback = fallback;
    this.description = description;
  }

  public String key() {
    return key;
  }

  public boolean isFlag() {
    return syntax == ValueSyntax.FLAG;
  }

  /** Checks a value as a user wrote it, and returns its plain form: a size becomes bytes. */
  String normalize(String value) {
    return normalize(key, value);
  }

  /** As {@link #normalize}, for a value that SQL gives. */
  public String parse(String value) {
    return syntax
        .normalize(value)
        .orElseThrow(
            () ->
                SqlState.INVALID_ARGUMENT.error(
                    "The setting %s cannot be '%s'. Give %s.", key, value, syntax.expectation()));
  }

  /** The same, for a property of another name that has this one's syntax. */
  String normalize(String name, String value) {
    return syntax
        .normalize(value)
        .orElseThrow(
            () ->
                SqlState.CANNOT_CONNECT.error(
                    "The property %s cannot be '%s'. Give %s.", name, value, syntax.expectation()));
  }

  public String defaultValue() {
    return fallback.get();
  }

  public String description() {
    return description;
  }
}
