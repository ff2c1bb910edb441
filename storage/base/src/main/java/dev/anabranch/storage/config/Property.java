package dev.anabranch.storage.config;

import java.time.ZoneId;
import java.util.function.Supplier;

/** The connection properties. This list feeds the URL, the DataSource and the manual. */
@SuppressWarnings("ImmutableEnumChecker") // The suppliers hold no state.
public enum Property {
  BRANCH("branch", () -> "main", "Where the connection starts; a tag or a hash makes it read-only"),
  CATALOG("catalog", () -> "lake", "The name of the catalog in SQL"),
  SCHEMA("schema", () -> "public", "The schema of unqualified names"),
  USER("user", () -> System.getProperty("user.name", "unknown"), "The author of commits"),
  READ_ONLY("read_only", () -> "false", "Write not one byte to the warehouse"),
  TIME_ZONE(
      "time_zone",
      () -> ZoneId.systemDefault().getId(),
      "The zone in which instants are shown and parsed"),
  THREADS(
      "threads",
      () -> "" + Runtime.getRuntime().availableProcessors(),
      "Threads that one statement may use"),
  MEMORY_LIMIT(
      "memory_limit",
      () -> "" + Runtime.getRuntime().maxMemory() / 2,
      "Memory for the connection's statements, such as 512MB"),
  CACHE_SIZE(
      "cache_size",
      () -> "" + Runtime.getRuntime().maxMemory() / 4,
      "Memory for decoded columns; 0 keeps none"),
  TEMP_DIRECTORY(
      "temp_directory", () -> System.getProperty("java.io.tmpdir", "."), "Where statements spill"),
  EXTERNAL_ACCESS("external_access", () -> "true", "Whether SQL may name a file or a location"),
  DEBUG_OPTIMIZER("debug.optimizer", () -> "true", "For tests: false runs plans as written"),
  DEBUG_PRUNING("debug.pruning", () -> "true", "For tests: false reads every file"),
  DEBUG_BATCH_ROWS("debug.batch_rows", () -> "2048", "For tests: the most rows in a batch");

  private final String key;
  private final Supplier<String> fallback;
  private final String description;

  Property(String key, Supplier<String> fallback, String description) {
    this.key = key;
    this.fallback = fallback;
    this.description = description;
  }

  public String key() {
    return key;
  }

  public String defaultValue() {
    return fallback.get();
  }

  public String description() {
    return description;
  }
}
