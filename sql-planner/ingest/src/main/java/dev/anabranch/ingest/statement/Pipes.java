package dev.anabranch.ingest.statement;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.syntax.Loading;
import dev.anabranch.compiler.syntax.Syntax;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.Report;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.PipeEntry;
import dev.anabranch.storage.source.RowSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The statements about pipes, which are stored loads. Only {@code REFRESH PIPE} runs one. */
final class Pipes {
  private Pipes() {}

  record Create(Loading.CreatePipe syntax) implements Command<StatementContext> {
    @Override
    public Result run(StatementContext context) {
      context.settings().requireExternalAccess();
      Revision branch = context.writableCatalog(syntax.name());
      PipeEntry pipe = new PipeEntry(syntax.name().simpleName(), syntax.sql(), context.schema());
      if (!syntax.replace() && branch.state().pipe(pipe.name()).isPresent()) {
        if (syntax.ifNotExists()) {
          return Command.nothingToDo("The pipe %s already exists".formatted(pipe.name()));
        }
        throw SqlState.DUPLICATE_OBJECT.error(
            "The pipe '%s' already exists on %s. CREATE OR REPLACE PIPE changes it.",
            pipe.name(), branch);
      }
      Loading load = loadOf(pipe, branch);
      new IngestSql().statement(load).describe(context);
      if (load instanceof Loading.CopyFiles copy) {
        refuse(copy.options().flag("FORCE", false), "FORCE");
        refuse(ValidationMode.of(copy.options()) != null, "VALIDATION_MODE");
        context.names().locate(copy.table()).requireTable();
      } else if (load instanceof Loading.CopyTopic copy) {
        refuse(copy.options().flag("FORCE", false), "FORCE");
        refuse(ValidationMode.of(copy.options()) != null, "VALIDATION_MODE");
        context.names().locate(copy.table()).requireTable();
      } else if (load instanceof Loading.Sync sync) {
        refuse(sync.reset(), "RESET");
      }
      context.transaction().write(branch, branch.state().with(pipe), "CREATE PIPE " + pipe.name());
      return Command.done("The pipe %s has been created on %s".formatted(pipe.name(), branch));
    }

    private static void refuse(boolean given, String option) {
      if (given) {
        throw SqlState.INVALID_DEFINITION.error(
            "A pipe runs again and again, so it cannot have %s. Run that statement by itself.",
            option);
      }
    }
  }

  record Refresh(TableName name) implements Statement<StatementContext> {
    @Override
    public List<ResultColumn> describe(StatementContext context) {
      return statement(context).describe(context);
    }

    @Override
    public Result run(StatementContext context) {
      return statement(context).run(context);
    }

    private Statement<StatementContext> statement(StatementContext context) {
      List<String> parts = name.parts();
      Revision home =
          context
              .names()
              .revision(
                  parts.size() > 1 ? String.join(".", parts.subList(0, parts.size() - 1)) : null,
                  name.at());
      home.version().requireBranch();
      PipeEntry pipe = home.state().pipe(name.simpleName()).orElseThrow(() -> unknown(name, home));
      return new IngestSql().statement(loadOf(pipe, home));
    }
  }

  record Drop(Loading.DropPipe syntax) implements Command<StatementContext> {
    @Override
    public Result run(StatementContext context) {
      Revision branch = context.writableCatalog(syntax.name());
      Optional<PipeEntry> found = branch.state().pipe(syntax.name().simpleName());
      if (found.isEmpty() && syntax.ifExists()) {
        return Command.nothingToDo("There is no such pipe");
      }
      PipeEntry pipe = found.orElseThrow(() -> unknown(syntax.name(), branch));
      context.transaction().write(branch, branch.state().without(pipe), "DROP PIPE " + pipe.name());
      return Command.done("Dropped " + pipe.name());
    }
  }

  record Show(@Nullable At at) implements Report<StatementContext> {
    @Override
    public RowSource rows(StatementContext context) {
      return context
          .systemTables(context.names().revision(null, at))
          .open(SystemTables.SYS, "pipes");
    }
  }

  private static AnabranchException unknown(TableName name, Revision revision) {
    return SqlState.UNKNOWN_OBJECT.error(
        "There is no pipe '%s' on %s. SHOW PIPES lists them.", name.simpleName(), revision);
  }

  /** The pipe's statement. It writes to the pipe's own branch, unless it names another. */
  private static Loading loadOf(PipeEntry pipe, Revision home) {
    Syntax load = Parser.script(pipe.sql()).get(0).syntax();
    if (load instanceof Loading.CopyFiles copy) {
      return new Loading.CopyFiles(
          anchored(copy.table(), pipe, home),
          copy.columns(),
          copy.location(),
          copy.options(),
          copy.format());
    } else if (load instanceof Loading.CopyTopic copy) {
      return new Loading.CopyTopic(
          anchored(copy.table(), pipe, home),
          copy.columns(),
          copy.topic(),
          copy.options(),
          copy.format());
    } else if (load instanceof Loading.Sync sync) {
      TableName target =
          sync.wholeSchema() ? on(sync.target(), home) : anchored(sync.target(), pipe, home);
      return new Loading.Sync(
          sync.wholeSchema(),
          target,
          sync.source(),
          sync.mode(),
          sync.cursor(),
          sync.cdc(),
          sync.reset(),
          sync.definitionsExcept());
    }
    throw SqlState.INVALID_DEFINITION.error("A pipe loads a table. It cannot export.");
  }

  private static TableName anchored(TableName name, PipeEntry pipe, Revision home) {
    List<String> parts =
        name.parts().size() == 1 ? List.of(pipe.defaultSchema(), name.simpleName()) : name.parts();
    return on(new TableName(parts, name.at()), home);
  }

  private static TableName on(TableName name, Revision home) {
    boolean namesRef =
        name.at() != null || (name.parts().size() > 1 && name.parts().get(0).contains("@"));
    return namesRef ? name : new TableName(name.parts(), At.Ref.named(home.name()));
  }
}
