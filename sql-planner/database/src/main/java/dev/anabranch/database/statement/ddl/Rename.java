package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.DumpDdl;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.system.CatalogFacts;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import java.util.List;

/**
 * {@code ALTER TABLE ... RENAME TO} and {@code ALTER VIEW ... RENAME TO}. A bare name stays in its
 * schema.
 */
public record Rename(Ddl.Rename syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    ResolvedName from = context.writable(syntax.name());
    ExistenceChecks.find(
            from,
            from.relation().orElse(null) instanceof ViewEntry ? Ddl.Kind.VIEW : syntax.kind(),
            syntax.ifExists())
        .ifPresent(entry -> rename(context, from, entry));
    return Result.count(0);
  }

  static ResolvedName destination(
      StatementContext context, ResolvedName from, List<String> name, CatalogEntry entry) {
    ResolvedName to =
        name.size() == 1
            ? new ResolvedName(from.revision(), from.schema(), name.get(0))
            : context.names().at(from.revision()).locate(new TableName(name, null));
    if (!to.revision().isOn(from.revision())) {
      throw SqlState.NOT_SUPPORTED.error(
          "A rename cannot move %s from %s to %s.",
          entry.displayName(), from.revision(), to.revision());
    }
    return to;
  }

  private void rename(StatementContext context, ResolvedName from, RelationEntry entry) {
    ResolvedName to = destination(context, from, syntax.newName(), entry);
    String schema = to.requireSchema();
    if (to.relation().filter(other -> !other.equals(entry)).isPresent()) {
      throw to.taken(to.requireRelation());
    }
    CatalogState pinned =
        entry instanceof TableEntry table
            ? ForeignKeys.pinnedTo(table, from.revision())
            : from.state();
    RelationEntry renamed =
        entry instanceof ViewEntry view
            ? view.renamed(schema, to.name())
            : pinned.sameTable((TableEntry) entry).orElseThrow().renamed(schema, to.name());
    CatalogState state = pinned.without(entry).with(renamed);
    Dependents.warnIfBroken(context, from.revision(), state, entry);
    context
        .transaction()
        .write(
            from.revision(),
            state,
            "ALTER %s %s RENAME TO %s"
                .formatted(syntax.kind(), entry.displayName(), renamed.displayName()));
  }

  /** {@code ALTER INDEX ... RENAME TO}. A primary key is an index too. */
  public static void index(DumpDdl.RenameIndex syntax, StatementContext context) {
    ResolvedName index = DropIndex.place(context, syntax.index());
    TableEntry table = DropIndex.tableWith(index, CatalogFacts::isIndex).orElse(null);
    if (table == null && !syntax.ifExists()) {
      throw SqlState.UNKNOWN_OBJECT.error(
          "There is no index %s on %s. sys.indexes lists them.", index, index.revision());
    } else if (table != null) {
      if (DropIndex.tableWith(new ResolvedName(index.revision(), index.schema(), syntax.newName()))
          .isPresent()) {
        throw SqlState.DUPLICATE_OBJECT.error(
            "There is already an index named '%s'.", syntax.newName());
      }
      Constraint old = table.definition().constraint(index.name()).orElseThrow();
      context
          .transaction()
          .write(
              index.revision(),
              index
                  .state()
                  .redefining(
                      table,
                      definition ->
                          definition
                              .withoutConstraint(old.name())
                              .withConstraint(old.copy(syntax.newName(), id -> id))),
              "ALTER INDEX %s RENAME TO %s".formatted(index, syntax.newName()));
    }
  }
}
