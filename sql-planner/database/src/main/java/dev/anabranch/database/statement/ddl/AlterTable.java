package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Alteration;
import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.VersionedTable;

/**
 * {@code ALTER TABLE}. If its changes add constraints, the existing rows are checked once, at the
 * end.
 */
public record AlterTable(Ddl.AlterTable syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    ResolvedName place = context.writable(syntax.table());
    if (!ExistenceChecks.isPartition(place, context)
        && ExistenceChecks.find(place, Ddl.Kind.TABLE, syntax.ifExists()).isPresent()) {
      if (syntax.changes().stream()
          .anyMatch(
              change ->
                  change instanceof Alteration.RenameColumn
                      || change instanceof Alteration.SetType)) {
        context
            .transaction()
            .write(
                place.revision(),
                ForeignKeys.pinnedTo(place.requireTable(), place.revision()),
                "ALTER TABLE " + place.requireTable().displayName());
        place = context.writable(syntax.table());
      }
      VersionedTable table = place.loadTable();
      TableShape before = table.shape();
      TableEditor editor = new TableEditor(context, table, place.revision());
      syntax.changes().forEach(change -> change.accept(editor));
      if (table.shape().equals(before)) {
        // The editor has moved its tail to files, which alone is not worth a commit.
        return Result.count(0);
      }
      editor.checkRows();
      boolean cascade =
          syntax.changes().stream()
              .anyMatch(
                  change ->
                      (change instanceof Alteration.DropColumn column && column.cascade())
                          || (change instanceof Alteration.DropConstraint key && key.cascade()));
      CatalogState state = TypeChange.followed(place.requireTable(), table.saveTo(place.state()));
      if (!table.definition().successors().equals(before.definition().successors())) {
        ForeignKeys.requireComparable(place.requireTable(), place.revision(), state);
      }
      state = ForeignKeys.withoutBroken(place.requireTable(), place.revision(), state, cascade);
      state = SequenceUses.withoutOwned(table.entry(), table.shape().fieldIds(), state, cascade);
      context
          .transaction()
          .write(place.revision(), state, "ALTER TABLE " + table.entry().displayName());
      if (syntax.changes().stream()
          .anyMatch(
              change ->
                  change instanceof Alteration.DropColumn
                      || change instanceof Alteration.RenameColumn
                      || change instanceof Alteration.SetType)) {
        Dependents.warnIfBroken(
            context, place.revision(), place.state().with(table.entry()), place.requireTable());
      }
    }
    return Result.count(0);
  }
}
