package dev.anabranch.compiler.syntax;

import dev.anabranch.storage.config.Isolation;
import org.jspecify.annotations.Nullable;

/** The statements that begin, mark and end transactions. */
public sealed interface Control extends Syntax {
  /** A method for each of these statements. */
  interface Visitor<R> {
    R visit(Begin syntax);

    R visit(Commit syntax);

    R visit(Rollback syntax);

    R visit(Savepoint syntax);

    R visit(RollbackTo syntax);

    R visit(Release syntax);
  }

  <R> R accept(Visitor<R> visitor);

  @Override
  default <R> R accept(SyntaxVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  default StatementKind statementKind() {
    return StatementKind.COMMAND;
  }

  /** A transaction's characteristics. For one that is null, the connection's applies. */
  record Modes(@Nullable Isolation isolation, @Nullable Boolean readOnly) {}

  record Begin(Modes modes) implements Control {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Commit(@Nullable Argument message) implements Control {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Rollback() implements Control {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Savepoint(String name) implements Control {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record RollbackTo(String name) implements Control {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Release(String name) implements Control {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }
}
