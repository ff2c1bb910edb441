package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.stream.SinkMarkers;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/** Reads table metadata that another engine wrote, and adapts it to the warehouse's rules. */
public final class ForeignMetadata {
  private ForeignMetadata() {}

  /** Parses a metadata file, plain or compressed. */
  public static TableMetadata read(InputFile file) {
    try {
      return TableMetadataParser.read(file);
    } catch (AnabranchException e) {
      throw e;
    } catch (RuntimeException e) {
      // The parser's own message may quote the file, which could be any file at all.
      throw SqlState.DAMAGED_FILE.error(
          "The file %s is not the metadata of an Iceberg table of format 1 to 3, or is damaged.",
          file.location());
    }
  }

  public static void requireUnencrypted(TableMetadata metadata) {
    if (metadata.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw SqlState.NOT_SUPPORTED.error(
          "The table at %s is encrypted, which is not supported.", metadata.location());
    }
  }

  /**
   * Updates the entry to match metadata that another engine wrote: the identifier fields become its
   * primary key, and the columns that are gone are recorded as dropped.
   */
  public static TableEntry reconcile(TableEntry entry, TableMetadata metadata) {
    Set<Integer> present = fieldIds(metadata.schema());
    Set<Integer> dropped = new HashSet<>(entry.droppedFieldIds());
    metadata.schemas().forEach(schema -> dropped.addAll(fieldIds(schema)));
    dropped.removeAll(present);
    return new TableEntry(
        entry.schema(),
        entry.name(),
        entry.id(),
        entry.handle(),
        withKeyOf(metadata.schema(), entry.definition().retaining(present), entry.name())
            .unverifiedIfConstrained(),
        List.copyOf(dropped),
        entry.loads());
  }

  private static Set<Integer> fieldIds(Schema schema) {
    return TypeUtil.indexById(schema.asStruct()).keySet();
  }

  /** Identifier fields inside a struct make no primary key. */
  private static TableDefinition withKeyOf(Schema schema, TableDefinition known, String table) {
    Set<Integer> identifiers = schema.identifierFieldIds();
    Constraint.PrimaryKey old = known.primaryKey().orElse(null);
    if (old != null && identifiers.equals(Set.copyOf(old.fieldIds()))) {
      return known;
    }
    TableDefinition keyless = old == null ? known : known.withoutConstraint(old.name());
    List<Integer> key =
        schema.columns().stream().map(NestedField::fieldId).filter(identifiers::contains).toList();
    if (key.isEmpty() || key.size() < identifiers.size()) {
      return keyless;
    }
    String name = table + "_pkey";
    while (keyless.constraint(name).isPresent()) {
      name += "1";
    }
    return keyless.withConstraint(new Constraint.PrimaryKey(name, key));
  }

  /**
   * A builder whose log of snapshots ends in the current one. The log is optional in the format,
   * but Iceberg's library cannot remove a snapshot without it.
   */
  static TableMetadata.Builder withSnapshotLog(TableMetadata metadata) {
    TableMetadata.Builder builder = TableMetadata.buildFrom(metadata);
    Snapshot current = metadata.currentSnapshot();
    List<HistoryEntry> log = metadata.snapshotLog();
    if (current != null
        && (log.isEmpty() || log.get(log.size() - 1).snapshotId() != current.snapshotId())) {
      builder
          .removeRef(SnapshotRef.MAIN_BRANCH)
          .setBranchSnapshot(current.snapshotId(), SnapshotRef.MAIN_BRANCH);
    }
    return builder;
  }

  /** The metadata for registering the table: its current snapshot alone, under a new id. */
  static TableMetadata adopt(TableMetadata foreign, String id) {
    requireUnencrypted(foreign);
    Snapshot current = foreign.currentSnapshot();
    if (current != null && current.manifestListLocation() == null) {
      throw SqlState.NOT_SUPPORTED.error(
          "The snapshot of the table at %s has no manifest list. Commit to it once with a newer Iceberg.",
          foreign.location());
    }
    TableMetadata.Builder builder = withSnapshotLog(foreign);
    foreign.refs().keySet().stream()
        .filter(ref -> !ref.equals(SnapshotRef.MAIN_BRANCH))
        .forEach(builder::removeRef);
    Map<String, String> properties = TableSettings.adopting(foreign.properties());
    return builder
        .removeSnapshots(foreign.snapshots().stream().filter(old -> !old.equals(current)).toList())
        .upgradeFormatVersion(Math.max(2, foreign.formatVersion()))
        .assignUUID(id)
        .removeProperties(foreign.properties().keySet())
        .setProperties(properties)
        .setProperties(SinkMarkers.of(foreign).asProperties())
        .build();
  }
}
