package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Alteration;
import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.Fragment;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.validate.DeclaredType;
import dev.anabranch.database.constraint.TableConstraints;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.modify.TargetTable;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.TableAlteration;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.MergeRule;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.write.IndexWriter;
import dev.anabranch.storage.write.Rewrites;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Applies the changes of one {@code ALTER TABLE} to its table. */
final class TableEditor implements Alteration.Visitor {
  private final StatementContext context;
  private final VersionedTable table;
  private final Revision revision;
  private final Definitions definitions;
  private final TableAlteration alter;
  private final ColumnValueRules valueRules;
  private boolean rowsUnchecked;
  private boolean rowsUnindexed;
  private boolean structsChanged;

  TableEditor(StatementContext context, VersionedTable table, Revision revision) {
    this.context = context;
    this.table = table;
    this.revision = revision;
    this.definitions = new Definitions(context, revision);
    this.valueRules = new ColumnValueRules(context, table, revision);
    this.alter = table.alter();
    Rewrites.settle(table, WritePlans.resources(context));
    table.stopBuffering();
  }

  @Override
  public void visit(Alteration.AddColumn add) {
    if (add.ifNotExists() && has(add.column().path())) {
      return;
    }
    if (add.column().path().size() > 1) {
      addField(add);
      return;
    }
    ColumnSpec column = definitions.column(add.column());
    int rules = table.definition().constraints().size();
    rowsUnchecked |= alter.addColumn(column).isRequired();
    definitions.addDomain(add.column(), table);
    rowsUnchecked |= table.definition().constraints().size() > rules;
    Fragment generated = add.column().generated();
    if (generated != null) {
      valueRules.generate(column.name(), generated);
    }
    if (column.defaultSql() != null || column.identity() != null || generated != null) {
      Modification.fillColumn(column.name(), table, context).run();
    }
    add.constraints().forEach(this::addConstraint);
    if (add.place() != null) {
      visit(add.place());
    }
  }

  private void addField(Alteration.AddColumn add) {
    Ddl.Column field = add.column();
    if (field.type() == null
        || field.notNull()
        || field.defaultValue() != null
        || field.identity() != null
        || field.generated() != null
        || !add.constraints().isEmpty()
        || add.place() != null
        || definitions.binder().domainOf(field.type()).filter(DeclaredType::hasRules).isPresent()) {
      throw SqlState.NOT_SUPPORTED.error(
          "A field of a struct has a type and may have a comment. Anything else is not supported.");
    }
    alter.within(field.path()).add(definitions.binder().bindType(field.type()), field.comment());
    structsChanged = true;
  }

  @Override
  public void visit(Alteration.RenameConstraint rename) {
    Constraint old = alter.constraint(rename.name());
    alter.define(
        definition ->
            definition
                .withoutConstraint(old.name())
                .withConstraint(old.copy(rename.newName(), id -> id)));
  }

  @Override
  public void visit(Alteration.NoEffect change) {
    context.warn(change.warning());
  }

  @Override
  public void visit(Alteration.DropColumn drop) {
    if (drop.ifExists() && !has(drop.column())) {
      return;
    } else if (drop.column().size() > 1) {
      alter.within(drop.column()).drop();
      structsChanged = true;
    } else {
      valueRules.dropReadersOf(column(drop.column()), drop.cascade());
      alter.dropColumn(Definitions.topLevel(drop.column()));
    }
  }

  @Override
  public void visit(Alteration.RenameColumn rename) {
    if (rename.column().size() > 1) {
      alter.within(rename.column()).rename(rename.newName());
      structsChanged = true;
      return;
    }
    alter.renameColumn(
        Definitions.topLevel(rename.column()), Definitions.columnName(rename.newName()));
  }

  @Override
  public void visit(Alteration.MoveColumn move) {
    alter.moveColumn(Definitions.topLevel(move.column()), move.after());
  }

  @Override
  public void visit(Alteration.SetType set) {
    Binder binder = definitions.binder();
    DataType type = binder.bindType(set.type());
    if (set.column().size() > 1 && set.using() == null) {
      alter.within(set.column()).widen(type);
    } else {
      rowsUnchecked |=
          new TypeChange(context, table, revision)
              .apply(
                  column(set.column()),
                  type,
                  binder.domainOf(set.type()).orElse(null),
                  set.using());
    }
  }

  @Override
  public void visit(Alteration.SetNotNull set) {
    alter.setRequired(Definitions.topLevel(set.column()), set.notNull());
    rowsUnchecked |= set.notNull();
  }

  @Override
  public void visit(Alteration.SetDefault set) {
    setDefault(column(set.column()), set.value());
  }

  @Override
  public void visit(Alteration.SetComment set) {
    if (set.column().size() > 1) {
      alter.within(set.column()).setComment(set.comment());
    } else {
      setComment(column(set.column()), set.comment());
    }
  }

  @Override
  public void visit(Alteration.AddIdentity add) {
    valueRules.addIdentity(column(add.column()), add.options());
  }

  @Override
  public void visit(Alteration.AlterIdentity change) {
    valueRules.alterIdentity(column(change.column()), change.options());
  }

  @Override
  public void visit(Alteration.DropIdentity drop) {
    valueRules.dropIdentity(column(drop.column()), drop.ifExists());
  }

  @Override
  public void visit(Alteration.DropExpression drop) {
    valueRules.dropExpression(column(drop.column()), drop.ifExists());
  }

  @Override
  public void visit(Alteration.SetMerge set) {
    valueRules.setMerge(
        column(set.column()), set.rule() == null ? null : MergeRule.valueOf(set.rule()));
  }

  @Override
  public void visit(Alteration.AlterConstraint change) {
    if (!(alter.constraint(change.name()) instanceof Constraint.ForeignKey key)) {
      throw SqlState.WRONG_OBJECT_TYPE.error(
          "ALTER CONSTRAINT is for foreign keys, and '%s' is none.", change.name());
    }
    replace(ForeignKeys.altered(key, change.options(), table, revision));
  }

  @Override
  public void visit(Alteration.ValidateConstraint validate) {
    if (alter.constraint(validate.name()) instanceof Constraint.ForeignKey key) {
      if (!key.rules().enforced()) {
        throw SqlState.OBJECT_CLOSED.error(
            "The foreign key '%s' is NOT ENFORCED. ALTER CONSTRAINT ... ENFORCED checks it.",
            key.name());
      }
      replace(ForeignKeys.validated(key, table, revision));
    }
  }

  private void replace(Constraint.ForeignKey key) {
    alter.define(definition -> definition.replacing(key));
    rowsUnindexed = true;
  }

  private Types.NestedField column(List<String> path) {
    return table.column(Definitions.topLevel(path));
  }

  @Override
  public void visit(Alteration.AddConstraint add) {
    addConstraint(add.constraint());
  }

  @Override
  public void visit(Alteration.DropConstraint drop) {
    if (!drop.ifExists() || table.definition().constraint(drop.name()).isPresent()) {
      alter.dropConstraint(drop.name());
    }
  }

  @Override
  public void visit(Alteration.DropPrimaryKey drop) {
    alter.dropConstraint(
        table
            .definition()
            .primaryKey()
            .map(Constraint::name)
            .orElseThrow(
                () ->
                    SqlState.UNKNOWN_OBJECT.error(
                        "The table %s has no primary key.", table.name())));
  }

  @Override
  public void visit(Alteration.AddPartitionField add) {
    alter.addPartitionField(
        Definitions.transform(add.transform()), Definitions.topLevel(add.transform().column()));
  }

  @Override
  public void visit(Alteration.DropPartitionField drop) {
    alter.dropPartitionField(
        Definitions.transform(drop.transform()), Definitions.topLevel(drop.transform().column()));
  }

  @Override
  public void visit(Alteration.SetProperties set) {
    alter.setProperties(set.properties());
  }

  @Override
  public void visit(Alteration.UnsetProperties unset) {
    alter.removeProperties(Set.copyOf(unset.keys()));
  }

  void checkRows() {
    if (structsChanged) {
      requireRulesBind();
    }
    if (rowsUnchecked) {
      new TableConstraints(table, context).checkTable();
    }
    if (rowsUnchecked || rowsUnindexed) {
      IndexWriter.indexExisting(table, TableRows.source(table, context), context.memory());
    }
  }

  /** Defaults, checks and indexes name a struct's fields in their texts. */
  private void requireRulesBind() {
    try {
      TargetTable target = TargetTable.of(table, null, context);
      target.rules().positions().forEach(target.defaults()::valueOf);
      new TableConstraints(table, context).rowCheck();
    } catch (AnabranchException e) {
      if (!e.state().code().startsWith("42")) {
        throw e;
      }
      throw SqlState.DEPENDENT_OBJECTS.error(
          e,
          "A default, a check or an index of %s would no longer work. Drop it first. %s",
          table.name(),
          String.valueOf(e.getMessage()));
    }
  }

  private void addConstraint(Ddl.Constraint constraint) {
    definitions.addConstraint(constraint, table);
    rowsUnindexed = true;
    rowsUnchecked |= !(constraint instanceof Ddl.ForeignKey);
  }

  private void setDefault(Types.NestedField column, @Nullable Fragment value) {
    if (table.definition().identities().containsKey(column.fieldId())
        || table.definition().generated().containsKey(column.fieldId())) {
      throw SqlState.INVALID_DEFINITION.error(
          "The column '%s' of %s is an identity or generated, and has no other default.",
          column.name(), table.name());
    }
    DataType type = IcebergTypes.toSql(column, table.definition());
    alter.setDefault(column.name(), definitions.defaultSql(value, column.name(), type));
  }

  private void setComment(Types.NestedField column, @Nullable String comment) {
    List<Types.NestedField> columns = new ArrayList<>(table.schema().columns());
    columns.set(columns.indexOf(column), Types.NestedField.from(column).withDoc(comment).build());
    table.reshape(table.shape().withColumns(columns));
  }

  private boolean has(List<String> path) {
    String name = path.get(0);
    return path.size() > 1
        ? alter.within(path).exists()
        : table.columns().stream().anyMatch(column -> Names.same(column.name(), name));
  }
}
