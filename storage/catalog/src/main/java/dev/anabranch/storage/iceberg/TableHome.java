package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.ids.Counters;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.tail.TailStore;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * What a table needs from the catalog that holds it, the warehouse or an attached one: file
 * locations, id allocation and metadata storage.
 */
public interface TableHome {
  /** Whether other branches may share the table's files. */
  boolean isVersioned();

  /** Whether a saved table may have a tail. If not, other engines read its files past us. */
  boolean keepsTails();

  TailStore tails();

  FileIO io();

  LocationProvider dataLocations();

  String newMetadataLocation(String name);

  /** Notes a new file that it did not name, so that a rollback deletes that too. */
  default void noteWritten(String location) {}

  /** The log number that new files carry in their names. */
  long began();

  /** The first of {@code count} ids for a new column. {@code lowest} is the next in sequence. */
  int fieldIds(String request, int count, int lowest, IntPredicate had);

  int partitionFieldId(int sourceId, String transform, int lowest);

  /** Those of its identity columns. */
  Counters counters();

  Map<String, Load> read(Loads loads);

  TableMetadata metadataOf(TableEntry entry);

  /** Stores the metadata and the entry's loads, and returns the entry that names them. */
  TableEntry save(TableEntry entry, TableMetadata metadata);
}
