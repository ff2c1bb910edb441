package dev.anabranch.storage.write;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.parquet.write.WriteSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.Table;

/** Tracks the files that one write has started, so that a failure can delete them all. */
final class NewFiles {
  private final Table table;
  private final List<NewFile> files = new ArrayList<>();
  private final List<String> beside = new ArrayList<>();

  /** The name from which each file's location was made. */
  private final Map<String, String> names = new HashMap<>();

  NewFiles(Table table) {
    this.table = table;
  }

  /** Starts a file. Its name is random: no partition value ever becomes part of a path. */
  NewFile create(WriteSchema schema, String suffix) {
    String name = UUID.randomUUID() + suffix;
    String location = table.locationProvider().newDataLocation(name);
    NewFile file = new NewFile(table.io(), location, schema);
    synchronized (files) {
      files.add(file);
      names.put(location, name);
    }
    return file;
  }

  /** Notes a file whose location is that of one of these files, with a suffix. */
  void addBeside(String location, String extended) {
    synchronized (files) {
      beside.add(extended);
      // A transaction's rollback deletes the locations that the provider has given out.
      table
          .locationProvider()
          .newDataLocation(
              requireNonNull(names.get(location)) + extended.substring(location.length()));
    }
  }

  void discard() {
    synchronized (files) {
      files.forEach(NewFile::discard);
      files.clear();
      beside.forEach(location -> NewFile.delete(table.io(), location));
      beside.clear();
    }
  }
}
