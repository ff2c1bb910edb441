package dev.anabranch.database.system;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What a catalog holds at one revision, for {@code information_schema} and JDBC's metadata alike. A
 * table's metadata file is read only when its columns or constraints are asked for.
 */
public final class CatalogFacts {
  /** A constraint or an index, with its columns' present names. */
  public record Rule(TableEntry table, Constraint constraint, List<String> columns) {}

  /** The table property of {@code COMMENT ON TABLE}, which Spark and Trino use too. */
  public static final String COMMENT = "comment";

  private final Revision revision;
  private final CatalogState state;
  private final Function<ViewEntry, List<ResultColumn>> viewColumns;

  CatalogFacts(Revision revision, Function<ViewEntry, List<ResultColumn>> viewColumns) {
    this.revision = revision;
    this.state = revision.state();
    this.viewColumns = viewColumns;
  }

  public List<SchemaEntry> schemas() {
    return state.entries(SchemaEntry.class);
  }

  public List<RelationEntry> relations() {
    return state.entries(RelationEntry.class);
  }

  public List<RelationEntry> relations(Predicate<String> schemas) {
    return state.relations(schemas);
  }

  /**
   * A view that no longer binds is listed with no columns, so that it does not fail the whole
   * listing.
   */
  public List<ColumnFacts> columnsOf(RelationEntry relation) {
    if (relation instanceof TableEntry table) {
      return unlessUnreadable(() -> ColumnFacts.ofTable(revision.catalog().load(table)));
    }
    ViewEntry view = (ViewEntry) relation;
    try {
      return ColumnFacts.ofView(view, viewColumns.apply(view));
    } catch (AnabranchException e) {
      if (e.state() == SqlState.CANCELLED || e.state().code().startsWith("58")) {
        throw e;
      }
      return List.of();
    }
  }

  public Stream<Rule> rulesOf(RelationEntry relation, Predicate<Constraint> wanted) {
    return relation instanceof TableEntry table
        ? unlessUnreadable(() -> revision.catalog().definition(table).constraints()).stream()
            .map(constraint -> withPresentNames(constraint, table, revision))
            .filter(wanted)
            .map(constraint -> new Rule(table, constraint, columnNames(table, constraint)))
        : Stream.empty();
  }

  /** A foreign key holds the names that its parent had when it was declared. */
  static Constraint withPresentNames(Constraint constraint, TableEntry table, Revision revision) {
    return constraint instanceof Constraint.ForeignKey key
        ? Reference.of(
                key, revision.catalog().load(table), revision.state(), revision.catalog()::load)
            .map(Reference::renamed)
            .orElse(key)
        : constraint;
  }

  /**
   * A table of an attached catalog may have an unsupported type, or may have been dropped or become
   * forbidden since it was listed.
   */
  private static <T> List<T> unlessUnreadable(Supplier<List<T>> facts) {
    try {
      return facts.get();
    } catch (AnabranchException e) {
      if (e.state() != SqlState.NOT_SUPPORTED
          && e.state() != SqlState.UNKNOWN_TABLE
          && e.state() != SqlState.NOT_PERMITTED) {
        throw e;
      }
      return List.of();
    }
  }

  private List<String> columnNames(TableEntry table, Constraint constraint) {
    if (constraint instanceof Constraint.Computed index) {
      return index.parts().stream()
          .map(
              part ->
                  DdlWriter.renamed(part, index.fieldIds(), index.columnNames(), schemaOf(table)))
          .toList();
    }
    return constraint.fieldIds().stream().map(schemaOf(table)::findColumnName).toList();
  }

  Schema schemaOf(TableEntry table) {
    return revision.catalog().load(table).schema();
  }

  /** The unique key that a foreign key references. One that is not enforced needs none. */
  public Optional<Rule> target(Constraint.ForeignKey key) {
    List<String> wanted = folded(key.referencedColumns());
    return state.relation(key.referencedSchema(), key.referencedTable()).stream()
        .flatMap(parent -> rulesOf(parent, CatalogFacts::isUnique))
        .filter(rule -> folded(rule.columns()).equals(wanted))
        .findFirst();
  }

  private static List<String> folded(List<String> names) {
    return names.stream().map(Names::fold).sorted().toList();
  }

  public static boolean isUnique(Constraint constraint) {
    return constraint instanceof Constraint.PrimaryKey || constraint instanceof Constraint.Unique;
  }

  /** Whether JDBC clients expect it to be listed as an index. */
  public static boolean isIndex(Constraint constraint) {
    return isUnique(constraint) || !isConstraint(constraint);
  }

  /** False for what is only an index. */
  public static boolean isConstraint(Constraint constraint) {
    return !(constraint instanceof Constraint.Index || constraint instanceof Constraint.Computed);
  }

  /** Whether the index refuses duplicates of whatever it holds. */
  public static boolean isUniqueIndex(Constraint constraint) {
    return isUnique(constraint)
        || (constraint instanceof Constraint.Computed index && index.unique());
  }

  public @Nullable String commentOn(RelationEntry relation) {
    return relation instanceof TableEntry table && revision.isVersioned()
        ? revision.catalog().load(table).properties().get(COMMENT)
        : null;
  }
}
