package dev.anabranch.compiler.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements that change and show how a connection or its transaction behaves. */
public sealed interface Configuration extends Syntax {
  /** A method for each of these statements. */
  interface Visitor<R> {
    R visit(Assign syntax);

    R visit(ResetAll syntax);

    R visit(ShowSetting syntax);

    R visit(SetTransaction syntax);

    R visit(SetConstraints syntax);
  }

  <R> R accept(Visitor<R> visitor);

  @Override
  default <R> R accept(SyntaxVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  default StatementKind statementKind() {
    return this instanceof ShowSetting ? StatementKind.COMMAND : StatementKind.UPDATE;
  }

  /** {@code SET}. With no values it is {@code RESET}. */
  record Assign(String name, List<String> values, boolean local) implements Configuration {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record ResetAll() implements Configuration {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** No name means {@code SHOW ALL}. */
  record ShowSetting(@Nullable String name) implements Configuration {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** With {@code session}, it is about the transactions to come. */
  record SetTransaction(Control.Modes modes, boolean session) implements Configuration {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** No names means all. */
  record SetConstraints(List<List<String>> names, boolean deferred) implements Configuration {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }
}
