package dev.anabranch.database.statement.dump;

import dev.anabranch.compiler.syntax.Alteration;
import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.DumpDdl;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.statement.ddl.AlterTable;
import dev.anabranch.database.statement.ddl.Rename;
import dev.anabranch.database.system.CatalogFacts;
import dev.anabranch.storage.metadata.ViewEntry;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs each of these statements. */
public record DumpStatement(DumpDdl syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    return syntax.accept(new Execution(context));
  }

  private record Execution(StatementContext context) implements DumpDdl.Visitor<Result> {
    @Override
    public Result visit(DumpDdl.NoEffect statement) {
      Optional.ofNullable(statement.warning()).ifPresent(context::warn);
      return Result.count(0);
    }

    @Override
    public Result visit(DumpDdl.Comment comment) {
      if (context.writable(comment.table()).requireRelation() instanceof ViewEntry) {
        return visit(
            new DumpDdl.NoEffect(
                "The comment is not kept: only tables and their columns have one."));
      }
      Alteration change =
          comment.column() != null
              ? new Alteration.SetComment(List.of(comment.column()), comment.text())
              : comment.text() != null
                  ? new Alteration.SetProperties(Map.of(CatalogFacts.COMMENT, comment.text()))
                  : new Alteration.UnsetProperties(List.of(CatalogFacts.COMMENT));
      return new AlterTable(new Ddl.AlterTable(comment.table(), false, List.of(change)))
          .run(context);
    }

    @Override
    public Result visit(DumpDdl.RenameIndex rename) {
      Rename.index(rename, context);
      return Result.count(0);
    }

    @Override
    public Result visit(DumpDdl.AddPartition partition) {
      PartitionViews.add(partition, context);
      return Result.count(0);
    }

    @Override
    public Result visit(DumpDdl.Materialize view) {
      return MaterializedViews.create(view, context);
    }

    @Override
    public Result visit(DumpDdl.Refresh view) {
      MaterializedViews.refresh(view, context);
      return Result.count(0);
    }
  }
}
