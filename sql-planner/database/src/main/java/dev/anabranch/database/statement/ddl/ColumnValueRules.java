package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Fragment;
import dev.anabranch.compiler.syntax.SequenceOptions;
import dev.anabranch.database.constraint.GeneratedColumns;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.resolve.NamedSequence;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.sequence.SequenceRules;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.metadata.MergeRule;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Changes how a column gets its values: as an identity, from other columns, or in a merge. */
record ColumnValueRules(StatementContext context, VersionedTable table, Revision revision) {
  private TableDefinition definition() {
    return table.definition();
  }

  void addIdentity(NestedField column, SequenceOptions options) {
    int id = column.fieldId();
    DataType type = IcebergTypes.toSql(column, definition());
    if (!type.kind().isInteger()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The identity column '%s' must be INT or BIGINT.", column.name());
    } else if (column.isOptional()
        || definition().defaults().containsKey(id)
        || isGenerated(column)
        || definition().identities().containsKey(id)) {
      throw SqlState.OBJECT_CLOSED.error(
          "The column '%s' of %s must be NOT NULL, and have no default or other generation, to become an identity.",
          column.name(), table.name());
    }
    Sequence identity = SequenceRules.ofIdentity(options, type.bits());
    // The column may have been an identity before.
    Sequence fresh = identity.restart() == null ? SequenceRules.restarted(identity) : identity;
    table.alter().define(definition -> definition.withIdentity(id, fresh));
  }

  void alterIdentity(NestedField column, SequenceOptions options) {
    require(definition().identities().containsKey(column.fieldId()), column, "an identity");
    ResolvedName place =
        new ResolvedName(
            revision, table.entry().schema(), NamedSequence.nameOf(table.entry(), column.name()));
    Sequence changed =
        SequenceRules.altered(
            new NamedSequence.OfColumn(place, table, column), options, context.counters());
    table.alter().define(definition -> definition.withIdentity(column.fieldId(), changed));
  }

  void dropIdentity(NestedField column, boolean ifExists) {
    require(
        ifExists || definition().identities().containsKey(column.fieldId()), column, "an identity");
    table.alter().define(definition -> definition.withIdentity(column.fieldId(), null));
  }

  void dropExpression(NestedField column, boolean ifExists) {
    require(ifExists || isGenerated(column), column, "generated");
    table.alter().define(definition -> definition.withGenerated(column.fieldId(), null));
  }

  private void require(boolean holds, NestedField column, String what) {
    if (!holds) {
      throw SqlState.OBJECT_CLOSED.error(
          "The column '%s' of %s is not %s.", column.name(), table.name(), what);
    }
  }

  private boolean isGenerated(NestedField column) {
    return definition().generated().containsKey(column.fieldId());
  }

  /** The caller fills the rows that the table already has. */
  void generate(String name, Fragment declared) {
    Fragment written = new Definitions(context, revision).standAlone(declared, table);
    NestedField column = table.column(name);
    List<Column> columns = TableRows.newColumns(table);
    Field field = table.columns().get(table.schema().columns().indexOf(column));
    Expr value = GeneratedColumns.bind(written.expression(), columns, field, context.evaluation());
    List<String> read = Exprs.columns(value).stream().map(Column::name).toList();
    List<Integer> inputs = Definitions.fieldIds(table, read);
    if (dependsOnMoreThanItsRow(value)) {
      throw SqlState.INVALID_GENERATION.error(
          "The generated column '%s' must depend on its row alone, and not on the time, the time zone or the connection.",
          name);
    } else if (inputs.contains(column.fieldId())
        || inputs.stream().anyMatch(definition().generated()::containsKey)
        || definition().generated().values().stream()
            .anyMatch(other -> other.fieldIds().contains(column.fieldId()))) {
      throw SqlState.INVALID_GENERATION.error(
          "A generated column cannot read another, or itself. Repeat the expression in '%s'.",
          name);
    }
    TableDefinition.Generated stored = new TableDefinition.Generated(inputs, read, written.text());
    table.alter().define(definition -> definition.withGenerated(column.fieldId(), stored));
  }

  static boolean dependsOnMoreThanItsRow(Expr value) {
    // A constant is read in the zone of whoever writes, so only one that names its own is safe.
    return Exprs.contains(
        value, part -> Functions.variesByExecution(part) || (goesByZone(part) && !hasOffset(part)));
  }

  private static boolean hasOffset(Expr part) {
    return part instanceof Expr.Cast cast
        && cast.value() instanceof Expr.Literal literal
        && literal.value() instanceof String text
        && text.matches("-?infinity|.*:\\d\\d(\\.\\d+)? ?([-+]\\d\\d(:?\\d\\d)?|Z|UTC)");
  }

  /** Whether it takes an instant apart, or makes one of anything else. */
  private static boolean goesByZone(Expr part) {
    boolean takesInstant =
        part.arguments().stream()
            .anyMatch(argument -> argument.type().kind() == TypeKind.TIMESTAMPTZ);
    boolean givesInstant = part.type().kind() == TypeKind.TIMESTAMPTZ;
    return part instanceof Expr.Cast
        ? takesInstant != givesInstant
        : part instanceof Expr.Call call
            && (takesInstant || givesInstant)
            && part.type().kind() != TypeKind.BOOLEAN
            && !Set.of("greatest", "least", "nullif", "timezone").contains(call.function());
  }

  /** Drops the generated columns that read this one. Without {@code cascade}, they are an error. */
  void dropReadersOf(NestedField column, boolean cascade) {
    definition()
        .generated()
        .forEach(
            (id, expression) -> {
              if (expression.fieldIds().contains(column.fieldId())) {
                String reader = table.schema().findColumnName(id);
                if (!cascade) {
                  throw SqlState.DEPENDENT_OBJECTS.error(
                      "The generated column '%s' reads '%s'. Add CASCADE to drop both.",
                      reader, column.name());
                }
                table.alter().dropColumn(reader);
              }
            });
  }

  /** A null rule is the default. */
  void setMerge(NestedField column, @Nullable MergeRule rule) {
    TypeKind kind = IcebergTypes.toSql(column, definition()).kind();
    List<Integer> key = table.shape().key();
    if (rule != null && (key.isEmpty() || key.contains(column.fieldId()) || isGenerated(column))) {
      throw SqlState.INVALID_DEFINITION.error(
          "A merge rule needs a table with a primary key, and a column that is neither in that key nor generated.");
    } else if (rule == MergeRule.SUM
        ? !kind.isNumeric()
        : rule != null
            && (kind.isNested() || IcebergTypes.toSql(column, definition()).hasOwnOrder())) {
      throw SqlState.TYPE_MISMATCH.error(
          "MERGE %s does not suit '%s', whose type is %s.",
          "" + rule, column.name(), IcebergTypes.toSql(column, definition()));
    }
    table.alter().define(definition -> definition.withMerge(column.fieldId(), rule));
  }
}
