package dev.anabranch.storage.config;

import java.util.Locale;
import java.util.Optional;

/** What a transaction sees of others. */
public enum Isolation {
  /** Each statement sees the newest state, and writers wait for each other's rows. */
  READ_COMMITTED("read committed"),
  SNAPSHOT("repeatable read"),
  SERIALIZABLE("serializable");

  private final String sql;

  Isolation(String sql) {
    this.sql = sql;
  }

  /** The name of the standard's level that it provides. */
  public String sql() {
    return sql;
  }

  /** Takes SQL's names and JDBC's, in any case. A level that we lack gets the next stronger. */
  public static Optional<Isolation> named(String name) {
    String plain =
        name.toLowerCase(Locale.ROOT).replaceAll("[ _-]+", " ").replaceFirst("^transaction ", "");
    return Optional.ofNullable(
        switch (plain) {
          case "read committed", "read uncommitted" -> READ_COMMITTED;
          case "snapshot", "repeatable read" -> SNAPSHOT;
          case "serializable" -> SERIALIZABLE;
          default -> null;
        });
  }
}
