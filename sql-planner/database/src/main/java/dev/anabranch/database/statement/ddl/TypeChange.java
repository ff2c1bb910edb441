package dev.anabranch.database.statement.ddl;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.syntax.Fragment;
import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.validate.DeclaredType;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.database.resolve.NamedSequence;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.write.Rewrites;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * {@code ALTER COLUMN ... TYPE}. A type that only widens changes in place. For any other, a new
 * field takes the column's place and the rows are rewritten, since the files of earlier commits and
 * of other branches still hold the old one.
 */
record TypeChange(StatementContext context, VersionedTable table, Revision revision) {
  /** Returns whether the rows must be checked again. */
  boolean apply(
      NestedField column,
      DataType type,
      @Nullable DeclaredType domain,
      @Nullable ParsedExpression using) {
    TableDefinition before = table.definition();
    table
        .alter()
        .define(
            definition ->
                definition
                    .withDomain(column.fieldId(), null)
                    .withConstraints(
                        before.constraints().stream()
                            .filter(
                                rule ->
                                    !(rule.fieldIds().contains(column.fieldId())
                                        && Definitions.isOfDomain(rule, before)))
                            .toList()));
    DataType old = IcebergTypes.toSql(column, before);
    boolean rewrites =
        table.isVersioned()
            && (using != null || !(old.equals(type) || IcebergTypes.holdsAllOf(type, old)));
    if (rewrites) {
      rewrite(column, type, using);
    } else if (using != null) {
      throw SqlState.NOT_SUPPORTED.error("USING is supported only for the warehouse's own tables.");
    } else {
      table.alter().changeType(column.name(), type);
    }
    if (domain != null) {
      Definitions.addDomain(column.name(), domain, table);
      table.alter().setRequired(column.name(), column.isRequired() || domain.notNull());
    }
    return rewrites || domain != null;
  }

  void rewrite(NestedField column, DataType type, @Nullable ParsedExpression using) {
    int id = column.fieldId();
    TableDefinition definition = table.definition();
    if (definition.generated().values().stream().anyMatch(other -> other.fieldIds().contains(id))) {
      throw SqlState.NOT_SUPPORTED.error(
          "Converting '%s', which a generated column reads, is not supported. Drop that column first.",
          column.name());
    }
    String defaultSql = definition.defaults().get(id);
    ColumnSpec spec =
        new ColumnSpec(
            column.name() + " (new)",
            type,
            false,
            defaultSql == null
                ? null
                : new Definitions(context, revision)
                    .defaultSql(
                        new Fragment(Parser.expression(defaultSql), defaultSql),
                        column.name(),
                        type),
            null,
            column.doc());
    Sequence identity = continued(column, type);
    List<TableShape.Partition> partitioning = table.shape().partitioning();
    List<TableShape.Partition> own =
        partitioning.stream().filter(field -> field.sourceId() == id).toList();
    own.forEach(field -> table.alter().dropPartitionField(field.transform(), column.name()));
    int successor = table.alter().addColumn(spec).fieldId();
    own.forEach(field -> table.alter().addPartitionField(field.transform(), spec.name()));
    Modification.convertColumn(
            spec.name(),
            new Target(column.name(), type, () -> Exprs.nullOf(type)),
            using == null ? Parser.expression(Names.quote(column.name())) : using,
            table,
            context)
        .run();
    Rewrites.settle(table, WritePlans.resources(context));

    TableShape shape = table.shape();
    List<NestedField> columns = new ArrayList<>(shape.columns());
    NestedField added = columns.remove(columns.size() - 1);
    columns.set(
        columns.indexOf(column),
        NestedField.from(added).withName(column.name()).isOptional(column.isOptional()).build());
    if (shape.key().contains(id)) {
      table.alter().requireKeyType(added);
    }
    TableShape next =
        shape
            .withColumns(columns)
            .withSortOrder(
                shape.sortOrder().stream()
                    .map(
                        key ->
                            key.sourceId() == id
                                ? new TableShape.Sort(
                                    successor, key.transform(), key.descending(), key.nullsFirst())
                                : key)
                    .toList());
    table.reshape(
        next.withDefinition(
            shape
                .definition()
                .succeeding(id, successor)
                .withIdentity(successor, identity)
                .retaining(next.fieldIds())));
  }

  /** The column's identity, as one that counts on in a new field; null if it has none. */
  private @Nullable Sequence continued(NestedField column, DataType type) {
    Sequence identity = table.definition().identities().get(column.fieldId());
    if (identity == null) {
      return null;
    } else if (!type.kind().isInteger()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The identity column '%s' must stay an integer. Drop its identity first.", column.name());
    }
    ResolvedName place =
        new ResolvedName(
            revision, table.entry().schema(), NamedSequence.nameOf(table.entry(), column.name()));
    NamedSequence counter = new NamedSequence.OfColumn(place, table, column);
    return identity.restartedAt(
        counter.counters(context.counters()).position(counter.counterKey(), identity));
  }

  /**
   * The state in which foreign keys and sequences name the successors of the table's converted
   * columns.
   */
  static CatalogState followed(TableEntry table, CatalogState state) {
    Map<Integer, Integer> successors =
        state.sameTable(table).orElseThrow().definition().successors();
    if (successors.equals(table.definition().successors())) {
      return state;
    }
    CatalogState changed = state;
    for (TableEntry child : state.referringTo(table)) {
      for (Constraint.ForeignKey key : child.definition().foreignKeys()) {
        Constraint.ForeignKey.Parent parent = key.parent();
        if (parent != null
            && parent.table().equals(table.id())
            && parent.fieldIds().stream().anyMatch(successors::containsKey)) {
          List<Integer> ids = parent.fieldIds().stream().map(id -> last(id, successors)).toList();
          changed =
              changed.redefining(
                  child,
                  definition ->
                      definition.replacing(
                          key.with(
                              new Constraint.ForeignKey.Parent(table.id(), ids), key.rules())));
        }
      }
    }
    for (SequenceEntry sequence : SequenceUses.ownedBy(table, state)) {
      SequenceEntry.Owner owner =
          new SequenceEntry.Owner(
              table.id(), last(requireNonNull(sequence.owner()).fieldId(), successors));
      changed =
          changed.with(
              new SequenceEntry(
                  sequence.schema(),
                  sequence.name(),
                  sequence.id(),
                  sequence.bits(),
                  sequence.sequence(),
                  owner));
    }
    return changed;
  }

  private static int last(int fieldId, Map<Integer, Integer> successors) {
    Integer next = successors.get(fieldId);
    return next == null ? fieldId : last(next, successors);
  }
}
