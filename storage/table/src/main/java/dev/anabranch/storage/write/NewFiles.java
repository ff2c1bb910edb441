package dev.anabranch.storage.write;

import dev.anabranch.storage.parquet.write.WriteSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.Table;

/** Tracks the files that one write has started, so that a failure can delete them all. */
final class NewFiles {
  private final Table table;
  private final List<NewFile> files = new ArrayList<>();
  private final List<String> beside = new ArrayList<>();

  NewFiles(Table table) {
    this.table = table;
  }

  /** Starts a file. Its name is random: no partition value ever becomes part of a path. */
  NewFile create(WriteSchema schema, String suffix) {

    String location = table.locationProvider().newDataLocation(UUID.randomUUID() + suffix);
    NewFile file = new NewFile(table.io(), location, schema);
    synchronized (files) {
      files.add(file);
    }
    return file;
  }

  /** Notes a file that someone else is about to write beside one of these. */
  void addBeside(String location) {
    synchronized (files) {
      beside.add(location);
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
