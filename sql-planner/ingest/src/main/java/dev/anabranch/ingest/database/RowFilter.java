package dev.anabranch.ingest.database;

import java.util.List;

/** A condition in the source's SQL, with the values of its parameters. */
public record RowFilter(String sql, List<Object> parameters) {
  public static final RowFilter ALL = new RowFilter("1 = 1", List.of());
}
