package dev.anabranch.compiler.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements about remotes. */
public sealed interface Sharing extends Syntax {
  @Override
  default StatementKind statementKind() {
    return StatementKind.COMMAND;
  }

  record CreateRemote(boolean ifNotExists, Argument name, Argument location) implements Sharing {
    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record DropRemote(boolean ifExists, Argument name) implements Sharing {
    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record ShowRemotes() implements Sharing {
    @Override
    public StatementKind statementKind() {
      return StatementKind.QUERY;
    }

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Clone(Argument location, List<Argument> branches, @Nullable Integer depth)
      implements Sharing {
    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Fetch(Argument remote) implements Sharing {
    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Pull(Argument branch, Argument remote, Versioning.Options options) implements Sharing {
    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Push(At.Kind kind, Argument ref, Argument remote, boolean force) implements Sharing {
    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }
}
