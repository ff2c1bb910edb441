package dev.anabranch.database.session;

import dev.anabranch.compiler.syntax.Configuration;
import dev.anabranch.compiler.syntax.Control;
import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.DumpDdl;
import dev.anabranch.compiler.syntax.Loading;
import dev.anabranch.compiler.syntax.Preparation;
import dev.anabranch.compiler.syntax.Sharing;
import dev.anabranch.compiler.syntax.Show;
import dev.anabranch.compiler.syntax.Syntax;
import dev.anabranch.compiler.syntax.SyntaxVisitor;
import dev.anabranch.compiler.syntax.TypeDdl;
import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.database.statement.ChangeRows;
import dev.anabranch.database.statement.CheckCatalog;
import dev.anabranch.database.statement.Describe;
import dev.anabranch.database.statement.ExplainPlan;
import dev.anabranch.database.statement.FlushCatalog;
import dev.anabranch.database.statement.LockTables;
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
import dev.anabranch.database.statement.ddl.SequenceStatements;
import dev.anabranch.database.statement.ddl.Truncate;
import dev.anabranch.database.statement.ddl.TypeStatement;
import dev.anabranch.database.statement.dump.DumpStatement;
import dev.anabranch.database.statement.remote.CloneFrom;
import dev.anabranch.database.statement.remote.CreateRemote;
import dev.anabranch.database.statement.remote.DropRemote;
import dev.anabranch.database.statement.remote.FetchRemote;
import dev.anabranch.database.statement.remote.PullBranch;
import dev.anabranch.database.statement.remote.PushRef;
import dev.anabranch.database.statement.remote.ShowRemotes;
import dev.anabranch.database.statement.version.AssignRef;
import dev.anabranch.database.statement.version.CreateRef;
import dev.anabranch.database.statement.version.DropRef;
import dev.anabranch.database.statement.version.EraseRows;
import dev.anabranch.database.statement.version.MergeBranch;
import dev.anabranch.database.statement.version.ProtectBranch;
import dev.anabranch.database.statement.version.Replay;
import dev.anabranch.database.statement.version.RollbackTable;
import dev.anabranch.database.statement.version.RunChecks;
import dev.anabranch.database.statement.version.ShowDiff;
import dev.anabranch.database.statement.version.ShowLog;
import dev.anabranch.database.statement.version.ShowRefs;
import dev.anabranch.database.statement.version.Use;
import dev.anabranch.database.transaction.Transactions;

/** Picks the class that runs each kind of statement. */
record Statements(Transactions transactions, Ingest ingest)
    implements SyntaxVisitor<Statement<? super StatementRun>> {
  @Override
  public Statement<? super StatementRun> visit(Syntax.Query query) {
    return new QueryStatement(query.query());
  }

  @Override
  public Statement<? super StatementRun> visit(Dml dml) {
    return new ChangeRows(dml);
  }

  @Override
  public Statement<? super StatementRun> visit(Syntax.Returning returning) {
    return new ReturnRows(returning);
  }

  @Override
  public Statement<? super StatementRun> visit(Loading loading) {
    return ingest.statement(loading);
  }

  @Override
  public Statement<? super StatementRun> visit(Control control) {
    return new TransactionControl(control, transactions);
  }

  @Override
  public Statement<? super StatementRun> visit(Configuration configuration) {
    return new Configure(configuration);
  }

  @Override
  public Statement<? super StatementRun> visit(TypeDdl syntax) {
    return new TypeStatement(syntax);
  }

  @Override
  public Statement<? super StatementRun> visit(DumpDdl syntax) {
    return new DumpStatement(syntax);
  }

  @Override
  public Statement<? super StatementRun> visit(Preparation syntax) {
    throw NamedStatements.notInBatch();
  }

  @Override
  public Statement<? super StatementRun> visit(Syntax.With syntax) {
    return new WithChanges(syntax, this);
  }

  @Override
  public Statement<? super StatementRun> visit(Syntax.Lock lock) {
    return new LockTables(lock);
  }

  @Override
  public Statement<? super StatementRun> visit(Syntax.Explain explain) {
    return ExplainPlan.<StatementRun>of(explain.statement().accept(this), explain.analyze());
  }

  @Override
  public Statement<? super StatementRun> visit(Syntax.Optimize optimize) {
    return new Optimize(optimize.table());
  }

  @Override
  public Statement<? super StatementRun> visit(Syntax.Register register) {
    return new RegisterTable(register);
  }

  @Override
  public Statement<? super StatementRun> visit(Syntax.Vacuum vacuum) {
    return new VacuumCatalog(vacuum);
  }

  @Override
  public Statement<? super StatementRun> visit(Syntax.CheckCatalog check) {
    return new CheckCatalog(check.at());
  }

  @Override
  public Statement<? super StatementRun> visit(Syntax.FlushCatalog flush) {
    return new FlushCatalog(flush.at());
  }

  @Override
  public Statement<? super StatementRun> visit(Syntax.Shutdown syntax) {
    return new Shutdown();
  }

  @Override
  public Statement<? super StatementRun> visit(Ddl.CreateTable create) {
    return create.query() == null
        ? new CreateTable(create)
        : new CreateTableAs(create, create.query());
  }

  @Override
  public Statement<? super StatementRun> visit(Ddl.AlterTable alter) {
    return new AlterTable(alter);
  }

  @Override
  public Statement<? super StatementRun> visit(Ddl.Rename rename) {
    return rename.kind() == Ddl.Kind.SEQUENCE
        ? SequenceStatements.rename(rename)
        : new Rename(rename);
  }

  @Override
  public Statement<? super StatementRun> visit(Ddl.Truncate truncate) {
    return new Truncate(truncate);
  }

  @Override
  public Statement<? super StatementRun> visit(Ddl.CreateSchema create) {
    return new CreateSchema(create);
  }

  @Override
  public Statement<? super StatementRun> visit(Ddl.CreateView create) {
    return new CreateView(create);
  }

  @Override
  public Statement<? super StatementRun> visit(Ddl.CreateCheck create) {
    return new CreateCheck(create);
  }

  @Override
  public Statement<? super StatementRun> visit(Ddl.CreateIndex create) {
    return new CreateIndex(create);
  }

  @Override
  public Statement<? super StatementRun> visit(Ddl.CreateSequence create) {
    return SequenceStatements.create(create);
  }

  @Override
  public Statement<? super StatementRun> visit(Ddl.AlterSequence alter) {
    return SequenceStatements.alter(alter);
  }

  @Override
  public Statement<? super StatementRun> visit(Ddl.Drop drop) {
    return switch (drop.kind()) {
      case TABLE, VIEW -> new DropRelation(drop);
      case SCHEMA -> new DropSchema(drop);
      case INDEX -> new DropIndex(drop);
      case SEQUENCE -> SequenceStatements.drop(drop);
      case CHECK -> new DropCheck(drop);
    };
  }

  @Override
  public Statement<? super StatementRun> visit(Versioning.CreateRef create) {
    return new CreateRef(create);
  }

  @Override
  public Statement<? super StatementRun> visit(Versioning.DropRef drop) {
    return new DropRef(drop);
  }

  @Override
  public Statement<? super StatementRun> visit(Versioning.AssignRef assign) {
    return new AssignRef(assign);
  }

  @Override
  public Statement<? super StatementRun> visit(Versioning.Protect protect) {
    return new ProtectBranch(protect);
  }

  @Override
  public Statement<? super StatementRun> visit(Versioning.Erase erase) {
    return new EraseRows(erase);
  }

  @Override
  public Statement<? super StatementRun> visit(Sharing.CreateRemote syntax) {
    return new CreateRemote(syntax);
  }

  @Override
  public Statement<? super StatementRun> visit(Sharing.DropRemote syntax) {
    return new DropRemote(syntax);
  }

  @Override
  public Statement<? super StatementRun> visit(Sharing.ShowRemotes syntax) {
    return new ShowRemotes();
  }

  @Override
  public Statement<? super StatementRun> visit(Sharing.Clone syntax) {
    return new CloneFrom(syntax);
  }

  @Override
  public Statement<? super StatementRun> visit(Sharing.Fetch syntax) {
    return new FetchRemote(syntax);
  }

  @Override
  public Statement<? super StatementRun> visit(Sharing.Pull syntax) {
    return new PullBranch(syntax);
  }

  @Override
  public Statement<? super StatementRun> visit(Sharing.Push syntax) {
    return new PushRef(syntax);
  }

  @Override
  public Statement<? super StatementRun> visit(Versioning.Use use) {
    return new Use(use.ref());
  }

  @Override
  public Statement<? super StatementRun> visit(Versioning.RollbackTable rollback) {
    return new RollbackTable(rollback);
  }

  @Override
  public Statement<? super StatementRun> visit(Versioning.RunChecks checks) {
    return new RunChecks(checks.at());
  }

  @Override
  public Statement<? super StatementRun> visit(Versioning.Merge merge) {
    return new MergeBranch(merge);
  }

  @Override
  public Statement<? super StatementRun> visit(Versioning.Replay replay) {
    return new Replay(replay);
  }

  @Override
  public Statement<? super StatementRun> visit(Show.Refs refs) {
    return new ShowRefs(refs.kind());
  }

  @Override
  public Statement<? super StatementRun> visit(Show.Log log) {
    return new ShowLog(log.at(), log.table());
  }

  @Override
  public Statement<? super StatementRun> visit(Show.Objects objects) {
    return new ShowObjects(objects);
  }

  @Override
  public Statement<? super StatementRun> visit(Show.Create create) {
    return new ShowCreate(create.table());
  }

  @Override
  public Statement<? super StatementRun> visit(Show.Describe describe) {
    return new Describe(describe.table());
  }

  @Override
  public Statement<? super StatementRun> visit(Show.DescribeQuery describe) {
    return new Describe.OfQuery(describe.query());
  }

  @Override
  public Statement<? super StatementRun> visit(Syntax.UseSchema use) {
    return new SchemaChoice(use.name());
  }

  @Override
  public Statement<? super StatementRun> visit(Show.Diff diff) {
    return new ShowDiff(diff);
  }
}
