package dev.anabranch.compiler.syntax;

/**
 * A method for each statement, so that one which nothing runs is a compile error. The families that
 * one class runs come whole, and have visitors of their own.
 */
public interface SyntaxVisitor<R> {
  R visit(Dml syntax);

  R visit(Loading syntax);

  R visit(Control syntax);

  R visit(Configuration syntax);

  R visit(TypeDdl syntax);

  R visit(DumpDdl syntax);

  R visit(Preparation syntax);

  R visit(Syntax.With syntax);

  R visit(Syntax.Lock syntax);

  R visit(Syntax.Query syntax);

  R visit(Syntax.Returning syntax);

  R visit(Syntax.Explain syntax);

  R visit(Syntax.Optimize syntax);

  R visit(Syntax.Register syntax);

  R visit(Syntax.Vacuum syntax);

  R visit(Syntax.CheckCatalog syntax);

  R visit(Syntax.FlushCatalog syntax);

  R visit(Syntax.Shutdown syntax);

  R visit(Ddl.CreateTable syntax);

  R visit(Ddl.AlterTable syntax);

  R visit(Ddl.Rename syntax);

  R visit(Ddl.Truncate syntax);

  R visit(Ddl.CreateSchema syntax);

  R visit(Ddl.CreateView syntax);

  R visit(Ddl.CreateCheck syntax);

  R visit(Ddl.CreateIndex syntax);

  R visit(Ddl.CreateSequence syntax);

  R visit(Ddl.AlterSequence syntax);

  R visit(Ddl.Drop syntax);

  R visit(Versioning.CreateRef syntax);

  R visit(Versioning.DropRef syntax);

  R visit(Versioning.AssignRef syntax);

  R visit(Versioning.Protect syntax);

  R visit(Versioning.Erase syntax);

  R visit(Versioning.Use syntax);

  R visit(Versioning.Merge syntax);

  R visit(Versioning.Replay syntax);

  R visit(Versioning.RollbackTable syntax);

  R visit(Versioning.RunChecks syntax);

  R visit(Sharing.CreateRemote syntax);

  R visit(Sharing.DropRemote syntax);

  R visit(Sharing.ShowRemotes syntax);

  R visit(Sharing.Clone syntax);

  R visit(Sharing.Fetch syntax);

  R visit(Sharing.Pull syntax);

  R visit(Sharing.Push syntax);

  R visit(Show.Refs syntax);

  R visit(Show.Log syntax);

  R visit(Show.Diff syntax);

  R visit(Show.Objects syntax);

  R visit(Show.Create syntax);

  R visit(Show.Describe syntax);

  R visit(Show.DescribeQuery syntax);

  R visit(Syntax.UseSchema syntax);
}
