package dev.anabranch.database.resolve;

import dev.anabranch.database.history.trail.Point;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.TransactionWrites;
import dev.anabranch.storage.access.TableHistory;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.Optional;

/** A resolved name: a revision, a schema and a name within it. The object need not exist. */
public record ResolvedName(Revision revision, String schema, String name) {
  public CatalogState state() {
    return revision.state();
  }

  /** The key of the table or view that has this name, or would have. */
  public String key() {
    return RelationEntry.keyOf(schema, name);
  }

  public Optional<RelationEntry> relation() {
    return state().relation(schema, name);
  }

  public RelationEntry requireRelation() {
    return relation().orElseThrow(this::unknown);
  }

  public TableHistory history() {
    return revision.catalog().history(requireTable(), state().changes());
  }

  /** Where a history of this place begins, with what the transaction has written there. */
  public Point head(TransactionWrites transaction) {
    return new Point(transaction.headOf(revision), state(), revision.edited() != null);
  }

  public TableEntry requireTable() {
    if (requireRelation() instanceof TableEntry table) {
      return table;
    }
    throw SqlState.WRONG_OBJECT_TYPE.error("%s is a view, and this statement needs a table.", this);
  }

  /** The table that holds the rows, if this is one of its partitions; otherwise this place. */
  public ResolvedName holder() {
    return relation().orElse(null) instanceof ViewEntry view && view.partition() != null
        ? new ResolvedName(revision, view.partition().schema(), view.partition().table())
        : this;
  }

  /** A private, editable copy of the table here. */
  public VersionedTable loadTable() {
    return revision.catalog().load(requireTable());
  }

  /** Fails unless an object may be created here, and returns the schema as it is spelt. */
  public String requireSchema() {
    return state().schema(schema).orElseThrow(() -> unknownSchema(revision, schema)).name();
  }

  public AnabranchException taken(RelationEntry existing) {
    return SqlState.DUPLICATE_TABLE.error(
        "The %s %s already exists on %s. Drop it first, or choose another name.",
        existing instanceof TableEntry ? "table" : "view", existing.displayName(), revision);
  }

  public AnabranchException unknown() {
    if (state().schema(schema).isEmpty()) {
      return unknownSchema(revision, schema);
    }
    List<RelationEntry> all = state().suggestionCandidates(schema);
    List<String> neighbours =
        all.stream()
            .filter(other -> Names.same(other.schema(), schema))
            .map(RelationEntry::name)
            .toList();
    String hint =
        all.stream()
            .filter(other -> Names.same(other.name(), name))
            .findFirst()
            .map(other -> " Did you mean '" + other.displayName() + "'?")
            .orElseGet(() -> Suggestions.didYouMean(name, neighbours));
    return SqlState.UNKNOWN_TABLE.error(
        "There is no table or view %s on %s.%s SHOW TABLES lists them.", this, revision, hint);
  }

  public static AnabranchException unknownSchema(Revision revision, String schema) {
    List<String> known =
        revision.state().entries(SchemaEntry.class).stream().map(SchemaEntry::name).toList();
    return SqlState.UNKNOWN_OBJECT.error(
        "There is no schema '%s' on %s.%s SHOW SCHEMAS lists them.",
        schema, revision, Suggestions.didYouMean(schema, known));
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
