package dev.anabranch.database.resolve;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.ids.Counters;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.Names;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.Types.NestedField;

/** A sequence, or an identity column under the name that PostgreSQL gives its sequence. */
public sealed interface NamedSequence {
  ResolvedName place();

  Sequence sequence();

  /** The log's key of the counter that it began with, which names it on every branch. */
  String counter();

  /** Those of its type. */
  int bits();

  /** The state, in which it counts in another way. */
  CatalogState saveTo(CatalogState state, Sequence changed);

  default String counterKey() {
    return sequence().counterKey(counter());
  }

  /** {@code warehouse} has all counters but those of temporary tables. */
  default Counters counters(Counters warehouse) {
    return warehouse;
  }

  record Declared(ResolvedName place, SequenceEntry entry) implements NamedSequence {
    @Override
    public Sequence sequence() {
      return entry.sequence();
    }

    @Override
    public String counter() {
      return entry.counter();
    }

    @Override
    public int bits() {
      return entry.bits();
    }

    @Override
    public CatalogState saveTo(CatalogState state, Sequence changed) {
      return state.with(entry.with(changed));
    }
  }

  record OfColumn(ResolvedName place, VersionedTable table, NestedField column)
      implements NamedSequence {
    @Override
    public Sequence sequence() {
      return requireNonNull(table.definition().identities().get(column.fieldId()));
    }

    @Override
    public String counter() {
      return table.entry().counterOf(column.fieldId());
    }

    @Override
    public int bits() {
      return IcebergTypes.toSql(column, table.definition()).bits();
    }

    @Override
    public Counters counters(Counters warehouse) {
      return table.counters();
    }

    @Override
    public CatalogState saveTo(CatalogState state, Sequence changed) {
      return state.redefining(
          table.entry(), definition -> definition.withIdentity(column.fieldId(), changed));
    }
  }

  static String nameOf(TableEntry table, String column) {
    return table.name() + "_" + column + "_seq";
  }

  static Optional<NamedSequence> at(ResolvedName place) {
    if (!place.revision().isVersioned() && !place.revision().isTemporary()) {
      return Optional.empty();
    }
    Optional<SequenceEntry> declared = place.state().sequence(place.schema(), place.name());
    if (declared.isPresent()) {
      return Optional.of(new Declared(place, declared.get()));
    }
    String name = place.name();
    for (int end = name.indexOf('_', 1); end > 0; end = name.indexOf('_', end + 1)) {
      if (place.state().relation(place.schema(), name.substring(0, end)).orElse(null)
          instanceof TableEntry entry) {
        VersionedTable table = place.revision().catalog().load(entry);
        for (int fieldId : entry.definition().identities().keySet()) {
          NestedField column = table.schema().findField(fieldId);
          if (Names.same(nameOf(entry, column.name()), name)) {
            return Optional.of(new OfColumn(place, table, column));
          }
        }
      }
    }
    return name.endsWith("_seq") ? byGivenName(place) : Optional.empty();
  }

  /** PostgreSQL keeps the name that an identity's sequence had before its table was renamed. */
  private static Optional<NamedSequence> byGivenName(ResolvedName place) {
    for (RelationEntry relation : place.state().relationsIn(place.schema())) {
      if (relation instanceof TableEntry entry) {
        for (Map.Entry<Integer, Sequence> identity : entry.definition().identities().entrySet()) {
          if (place.name().equalsIgnoreCase(identity.getValue().name())) {
            VersionedTable table = place.revision().catalog().load(entry);
            return Optional.of(
                new OfColumn(place, table, table.schema().findField(identity.getKey())));
          }
        }
      }
    }
    return Optional.empty();
  }

  static AnabranchException unknown(ResolvedName place) {
    return place.relation().isPresent()
        ? SqlState.WRONG_OBJECT_TYPE.error("%s is not a sequence.", place)
        : SqlState.UNKNOWN_TABLE.error(
            "There is no sequence %s on %s. information_schema.sequences lists them.",
            place, place.revision());
  }
}
