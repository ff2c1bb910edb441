package dev.anabranch.storage.attached;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.TableHome;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.ids.Counters;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.tail.TailStore;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** The home of an attached catalog's table. It has no branches, so its ids simply count up. */
final class AttachedHome implements TableHome {
  /** Only for tails that end within their statement, so it never reads one. */
  private static final TailStore TAILS =
      Tables.newTailStore(
          hash -> {
            throw SqlState.INTERNAL.error("An attached catalog has no tail %s.", hash);
          });

  private final AttachedView transaction;
  private final ServerTable table;
  private final TableOperations layout;

  AttachedHome(AttachedView transaction, ServerTable table, TableMetadata metadata) {
    this.transaction = transaction;
    this.table = table;
    this.layout = table.operations().temp(metadata);
  }

  @Override
  public boolean isVersioned() {
    return false;
  }

  @Override
  public boolean keepsTails() {
    return false;
  }

  @Override
  public TailStore tails() {
    return TAILS;
  }

  @Override
  public FileIO io() {
    return layout.io();
  }

  @Override
  @SuppressWarnings("serial") // Iceberg asks for Serializable; the driver never serializes it.
  public LocationProvider dataLocations() {
    requireWritableFormat(layout.current());
    LocationProvider provider = layout.locationProvider();
    return new LocationProvider() {
      @Override
      public String newDataLocation(String name) {
        return transaction.noteNewFile(io(), provider.newDataLocation(name));
      }

      @Override
      public String newDataLocation(PartitionSpec spec, StructLike partition, String name) {
        return newDataLocation(name);
      }
    };
  }

  @Override
  public String newMetadataLocation(String name) {
    return transaction.noteNewFile(io(), layout.metadataFileLocation(name));
  }

  @Override
  public long began() {
    return Long.MAX_VALUE;
  }

  @Override
  public int fieldIds(String request, int count, int lowest, IntPredicate had) {
    return lowest;
  }

  @Override
  public int partitionFieldId(int sourceId, String transform, int lowest) {
    return lowest;
  }

  @Override
  public Counters counters() {
    throw cannotKeep("an identity column");
  }

  @Override
  public Map<String, Load> read(Loads loads) {
    throw SqlState.NOT_SUPPORTED.error(
        "A table of the catalog '%s' cannot record what was loaded into it. Use INSERT INTO ... SELECT * FROM read_csv(...).",
        transaction.name());
  }

  @Override
  public TableMetadata metadataOf(TableEntry entry) {
    return transaction.handleOf(entry).metadata();
  }

  @Override
  public TableEntry save(TableEntry entry, TableMetadata metadata) {
    requireKeepable(entry.definition(), metadata.schema());
    if (!entry.loads().equals(Loads.NONE)) {
      throw cannotKeep("a record of what was loaded");
    }
    TableMetadata before = metadataOf(entry);
    if (metadata == before) {
      return AttachedView.entryOf(table, before);
    }
    requireWritableFormat(metadata);
    // A column now clashes with a partition field's name. The warehouse renames the field, but no
    // catalog has a request for that.
    if (before.specs().stream()
        .anyMatch(spec -> !spec.fields().equals(metadata.spec(spec.specId()).fields()))) {
      throw SqlState.DUPLICATE_COLUMN.error(
          "A partition field of %s has that name, or once had it. Choose another.", table.name());
    }
    Set<Integer> identifiers = before.schema().identifierFieldIds();
    if (!identifiers.equals(metadata.schema().identifierFieldIds())
        && identifiers.stream().anyMatch(id -> before.schema().asStruct().field(id) == null)) {
      throw SqlState.NOT_SUPPORTED.error(
          "The table %s has an identifier field inside a struct, which altering it here would lose.",
          table.name());
    }
    return AttachedView.entryOf(table, metadata);
  }

  private void requireWritableFormat(TableMetadata metadata) {
    if (metadata.formatVersion() != 2) {
      throw SqlState.NOT_SUPPORTED.error(
          "Writing to %s is not supported: it has Iceberg format %d, not 2.",
          table.name(), metadata.formatVersion());
    }
  }

  /** Refuses what Iceberg cannot store. A declared length is silently dropped, as in Spark. */
  void requireKeepable(TableDefinition definition, Schema schema) {
    if (!definition.domains().isEmpty()) {
      throw cannotKeep("a column of a domain");
    }
    if (!definition.subtypes().isEmpty() || !definition.lengths().isEmpty()) {
      IcebergTypes.toSql(schema.columns(), definition)
          .forEach(column -> requireKeepable(column.type()));
    }
    if (!definition.identities().isEmpty()) {
      throw cannotKeep("an identity column");
    }
    if (!definition.generated().isEmpty() || !definition.merges().isEmpty()) {
      throw cannotKeep("a generated column or a merge rule");
    }
    if (!definition.defaults().isEmpty()) {
      throw cannotKeep("a DEFAULT");
    }
    if (!definition.constraints().stream().allMatch(Constraint.PrimaryKey.class::isInstance)) {
      throw cannotKeep("an index, or a constraint other than PRIMARY KEY and NOT NULL");
    }
  }

  /** Limits on a value's size are dropped, as lengths are. What changes its meaning is refused. */
  private void requireKeepable(DataType type) {
    boolean keepsMeaning =
        switch (type.form()) {
          case NONE ->
              type.kind() != TypeKind.INTERVAL && (!type.isTemporal() || type.precision() == 0);
          case SMALLINT, TINYINT, NUMERIC, CHAR, JSON -> true;
          case JSONB, ENUM, INTERVAL, BIT, VARBIT, TIMETZ, INET, CIDR -> false;
        };
    if (!keepsMeaning) {
      throw cannotKeep("a column of the type " + type);
    }
    type.fields().forEach(part -> requireKeepable(part.type()));
  }

  private AnabranchException cannotKeep(String what) {
    return SqlState.NOT_SUPPORTED.error(
        "The table %s cannot have %s: the catalog '%s' has no place for it.",
        table.name(), what, transaction.name());
  }
}
