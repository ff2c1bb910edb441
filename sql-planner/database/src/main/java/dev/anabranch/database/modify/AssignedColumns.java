package dev.anabranch.database.modify;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** What the text of a statement says about the columns that it writes. It holds no table. */
public final class AssignedColumns {
  private final Dml statement;

  private final List<Dml.Assignment> assignments = new ArrayList<>();

  /** The folded names of the columns whose new values depend on their old ones. */
  private final Set<String> computed = new HashSet<>();

  /**
   * The same in a table with no key, where a test of nothing but set columns only finds the row.
   */
  private final Set<String> computedWithoutKey = new HashSet<>();

  public AssignedColumns(Dml statement) {
    this.statement = statement;
    if (statement instanceof Dml.Update update) {
      add(update.assignments(), update.where());
    } else if (statement instanceof Dml.Insert insert && insert.onConflict() != null) {
      add(insert.onConflict().assignments(), insert.onConflict().where());
    } else if (statement instanceof Dml.Merge merge) {
      for (Dml.When clause : merge.clauses()) {
        if (clause.action() instanceof Dml.UpdateRow update) {
          add(update.assignments(), merge.on(), clause.condition());
        }
      }
    }
  }

  private void add(List<Dml.Assignment> some, @Nullable ParsedExpression... conditions) {
    assignments.addAll(some);
    List<String> tested =
        Stream.of(conditions)
            .filter(Objects::nonNull)
            .flatMap(condition -> condition.equatedNames().stream())
            .map(this::ownName)
            .toList();
    boolean findsByOthers =
        !some.stream().map(one -> ownName(one.column())).toList().containsAll(tested);
    for (Dml.Assignment assignment : some) {
      String column = ownName(assignment.column());
      boolean fromItself =
          assignment.value().names().stream().map(this::ownName).anyMatch(column::equals);
      if (fromItself || tested.contains(column)) {
        computed.add(column);
      }
      if (fromItself || (findsByOthers && tested.contains(column))) {
        computedWithoutKey.add(column);
      }
    }
  }

  /**
   * The folded name of the target's column that a path means; empty for another table's, or a
   * field.
   */
  private String ownName(List<String> path) {
    String table = requireNonNullElse(statement.alias(), statement.table().simpleName());
    int last = path.size() - 1;
    return last == 0 || Names.same(path.get(last - 1), table) ? Names.fold(path.get(last)) : "";
  }

  /** Whether it may change one of these columns in a stored row. */
  public boolean mayChange(VersionedTable table, List<Integer> fieldIds) {
    for (int fieldId : fieldIds) {
      String name = table.schema().findColumnName(fieldId);
      boolean generated = table.definition().generated().containsKey(fieldId);
      for (Dml.Assignment assignment : assignments) {
        if (generated || assignment.column().stream().anyMatch(part -> Names.same(part, name))) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * The field ids of the numeric columns that it computes from their own values, or sets after
   * testing them for equality. Two such updates are two changes, even if they give the same value.
   */
  public List<Integer> computedIn(VersionedTable table) {
    List<Integer> ids = new ArrayList<>(0);
    Set<String> names = computed.isEmpty() || !table.mergesAsBag() ? computed : computedWithoutKey;
    for (int i = 0; !names.isEmpty() && i < table.columns().size(); i++) {
      Field column = table.columns().get(i);
      if (column.type().kind().isNumeric() && names.contains(Names.fold(column.name()))) {
        ids.add(table.schema().columns().get(i).fieldId());
      }
    }
    return ids;
  }

  /** Fails if it gives a value to a column that is {@code GENERATED ALWAYS}. */
  public void requireAssignable(VersionedTable table) {
    TableDefinition definition = table.definition();
    if (definition.generated().isEmpty()
        && definition.identities().values().stream().noneMatch(Sequence::always)) {
      return;
    }
    for (Dml.Assignment assignment : assignments) {
      if (!assignment.value().isDefault()) {
        String name = ownName(assignment.column());
        refuse(table, name.isEmpty() ? assignment.column().get(0) : name, Dml.Overriding.NOTHING);
      }
    }
    if (statement instanceof Dml.Insert insert && insert.source() != null && !insert.byName()) {
      requireInsertable(table, insert.columns(), insert.source().valueRows(), insert.overriding());
    } else if (statement instanceof Dml.Merge merge) {
      for (Dml.When clause : merge.clauses()) {
        if (clause.action() instanceof Dml.InsertRow row && !row.values().isEmpty()) {
          requireInsertable(table, row.columns(), List.of(row.values()), row.overriding());
        }
      }
    }
  }

  /** No {@code rows} means that a query gives them, whose columns only its plan knows. */
  private static void requireInsertable(
      VersionedTable table,
      List<String> listed,
      List<List<ParsedExpression>> rows,
      Dml.Overriding overriding) {
    List<String> columns =
        listed.isEmpty() ? table.columns().stream().map(Field::name).toList() : listed;
    for (int i = 0; i < columns.size(); i++) {
      int cell = i;
      if (rows.stream().anyMatch(row -> cell < row.size() && !row.get(cell).isDefault())) {
        refuse(table, columns.get(i), overriding);
      }
    }
  }

  static void refuse(VersionedTable table, String name, Dml.Overriding overriding) {
    NestedField column = table.column(name);
    Sequence identity = table.definition().identities().get(column.fieldId());
    if (table.definition().generated().containsKey(column.fieldId())) {
      throw SqlState.GENERATED_ALWAYS.error(
          "The column '%s' of %s is generated from others. Leave it out, or give it DEFAULT.",
          column.name(), table.name());
    } else if (identity != null && identity.always() && overriding == Dml.Overriding.NOTHING) {
      throw SqlState.GENERATED_ALWAYS.error(
          "The column '%s' of %s is GENERATED ALWAYS. Leave it out, give it DEFAULT, or insert with OVERRIDING SYSTEM VALUE.",
          column.name(), table.name());
    }
  }
}
