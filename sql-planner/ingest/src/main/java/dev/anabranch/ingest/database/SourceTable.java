package dev.anabranch.ingest.database;

import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.Optional;

/** A table or view of a source, as it is now. With no primary key, {@code key} is empty. */
public record SourceTable(
    SourceSettings source,
    String schema,
    String name,
    List<SourceColumn> columns,
    List<String> key) {
  public Optional<SourceColumn> column(String wanted) {
    return columns.stream().filter(column -> Names.same(column.name(), wanted)).findFirst();
  }

  /** Its name in messages and in the record of loads. */
  @Override
  public String toString() {
    return source + "." + (schema.isEmpty() ? "" : schema + ".") + name;
  }
}
