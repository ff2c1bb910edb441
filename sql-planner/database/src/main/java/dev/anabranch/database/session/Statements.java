package dev.anabranch.database.session;

import dev.anabranch.compiler.parse.Control;
import dev.anabranch.compiler.parse.Ddl;
import dev.anabranch.compiler.parse.Dml;
import dev.anabranch.compiler.parse.Loading;
import dev.anabranch.compiler.parse.Show;
import dev.anabranch.compiler.parse.Syntax;
import dev.anabranch.compiler.parse.Versioning;
import dev.anabranch.database.statement.ChangeRows;
import dev.anabranch.database.statement.CheckCatalog;
import dev.anabranch.database.statement.Describe;
import dev.anabranch.database.statement.ExplainPlan;
import dev.anabranch.database.statement.Optimize;
import dev.anabranch.database.statement.QueryStatement;
import dev.anabranch.database.statement.ReturnRows;
import dev.anabranch.database.statement.ShowCreate;
import dev.anabranch.database.statement.ShowObjects;
import dev.anabranch.database.statement.Shutdown;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.VacuumCatalog;
import dev.anabranch.database.statement.ddl.AlterTable;
import dev.anabranch.database.statement.ddl.CreateCheck;
import dev.anabranch.database.statement.ddl.CreateIndex;
import dev.anabranch.database.statement.ddl.CreateSchema;
import dev.anabranch.database.statement.ddl.CreateTable;
import dev.anabranch.database.statement.ddl.CreateTableAs;
import dev.anabranch.database.statement.ddl.CreateView;
import dev.anabranch.database.statement.ddl.DropCheck;
import dev.anabranch.database.statement.ddl.DropIndex;
import dev.anabranch.database.statement.ddl.DropRelation;
import dev.anabranch.database.statement.ddl.DropSchema;
import dev.anabranch.database.statement.ddl.RegisterTable;
import dev.anabranch.database.statement.ddl.Rename;
import dev.anabranch.database.statement.ddl.Truncate;
import dev.anabranch.database.statement.version.AssignRef;
import dev.anabranch.database.statement.version.CreateRef;
import dev.anabranch.database.statement.version.DropRef;
import dev.anabranch.database.statement.version.MergeBranch;
import dev.anabranch.database.statement.version.Replay;
import dev.anabranch.database.statement.version.RollbackTable;
import dev.anabranch.database.statement.version.RunChecks;
import dev.anabranch.database.statement.version.ShowDiff;
import dev.anabranch.database.statement.version.ShowLog;
import dev.anabranch.database.statement.version.ShowRefs;
import dev.anabranch.database.statement.version.Use;
import dev.anabranch.database.transaction.Transactions;
import dev.anabranch.storage.error.SqlState;

/** Picks the class that runs each kind of statement. */
final class Statements {
  private Statements() {}

  static Statement of(Syntax syntax, Transactions transactions, Ingest ingest) {
    if (syntax instanceof Syntax.Query query) {
      return new QueryStatement(query.query());
    } else if (syntax instanceof Dml dml) {
      return new ChangeRows(dml);
    } else if (syntax instanceof Syntax.Returning returning) {
      return new ReturnRows(returning);
    } else if (syntax instanceof Ddl ddl) {
      return ofDdl(ddl);
    } else if (syntax instanceof Versioning versioning) {
      return ofVersioning(versioning);
    } else if (syntax instanceof Show show) {
      return ofShow(show);
    } else if (syntax instanceof Loading loading) {
      return ingest.statement(loading);
    } else if (syntax instanceof Control control) {
      return new TransactionControl(control, transactions);
    } else if (syntax instanceof Syntax.Explain explain) {
      return ExplainPlan.of(of(explain.statement(), transactions, ingest), explain.analyze());
    } else if (syntax instanceof Syntax.Optimize optimize) {
      return new Optimize(optimize.table());
    } else if (syntax instanceof Syntax.Register register) {
      return new RegisterTable(register);
    } else if (syntax instanceof Syntax.Vacuum vacuum) {
      return new VacuumCatalog(vacuum);
    } else if (syntax instanceof Syntax.CheckCatalog check) {
      return new CheckCatalog(check.at());
    } else if (syntax instanceof Syntax.Shutdown) {
      return new Shutdown();
    }
    throw SqlState.unexpected(syntax);
  }

  private static Statement ofDdl(Ddl syntax) {
    if (syntax instanceof Ddl.CreateTable create) {
      return create.query() == null
          ? new CreateTable(create)
          : new CreateTableAs(create, create.query());
    } else if (syntax instanceof Ddl.AlterTable alter) {
      return new AlterTable(alter);
    } else if (syntax instanceof Ddl.Rename rename) {
      return new Rename(rename);
    } else if (syntax instanceof Ddl.Truncate truncate) {
      return new Truncate(truncate);
    } else if (syntax instanceof Ddl.CreateSchema create) {
      return new CreateSchema(create);
    } else if (syntax instanceof Ddl.CreateView create) {
      return new CreateView(create);
    } else if (syntax instanceof Ddl.CreateCheck create) {
      return new CreateCheck(create);
    } else if (syntax instanceof Ddl.CreateIndex create) {
      return new CreateIndex(create);
    } else if (syntax instanceof Ddl.Drop drop) {
      return switch (drop.kind()) {
        case TABLE, VIEW -> new DropRelation(drop);
        case SCHEMA -> new DropSchema(drop);
        case INDEX -> new DropIndex(drop);
        case CHECK -> new DropCheck(drop);
      };
    }
    throw SqlState.unexpected(syntax);
  }

  private static Statement ofVersioning(Versioning syntax) {
    if (syntax instanceof Versioning.CreateRef create) {
      return new CreateRef(create);
    } else if (syntax instanceof Versioning.DropRef drop) {
      return new DropRef(drop);
    } else if (syntax instanceof Versioning.AssignRef assign) {
      return new AssignRef(assign);
    } else if (syntax instanceof Versioning.Use use) {
      return new Use(use.ref());
    } else if (syntax instanceof Versioning.RollbackTable rollback) {
      return new RollbackTable(rollback);
    } else if (syntax instanceof Versioning.RunChecks checks) {
      return new RunChecks(checks.at());
    } else if (syntax instanceof Versioning.Merge merge) {
      return new MergeBranch(merge);
    } else if (syntax instanceof Versioning.Replay replay) {
      return new Replay(replay);
    }
    throw SqlState.unexpected(syntax);
  }

  private static Statement ofShow(Show syntax) {
    if (syntax instanceof Show.Refs refs) {
      return new ShowRefs(refs.kind());
    } else if (syntax instanceof Show.Log log) {
      return new ShowLog(log.at());
    } else if (syntax instanceof Show.Objects objects) {
      return new ShowObjects(objects);
    } else if (syntax instanceof Show.Create create) {
      return new ShowCreate(create.table());
    } else if (syntax instanceof Show.Describe describe) {
      return new Describe(describe.table());
    } else if (syntax instanceof Show.Diff diff) {
      return new ShowDiff(diff.from(), diff.to());
    }
    throw SqlState.unexpected(syntax);
  }
}
