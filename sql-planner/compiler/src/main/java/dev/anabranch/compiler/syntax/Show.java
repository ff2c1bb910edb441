package dev.anabranch.compiler.syntax;

import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code SHOW} and {@code DESCRIBE} statements. */
public sealed interface Show extends Syntax {
  @Override
  default StatementKind statementKind() {
    return StatementKind.COMMAND;
  }

  record Refs(At.Kind kind) implements Show {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** With a {@code table}, that has the {@code AT} clause. */
  record Log(@Nullable At at, @Nullable TableName table) implements Show {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Diff(Argument from, Argument to, boolean sinceBase) implements Show {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** What a list is of. */
  enum Listed {
    TABLES,
    VIEWS,
    SCHEMAS,
    CHECKS
  }

  /** {@code parent} is the schema or catalog after {@code IN}, or empty. */
  record Objects(Listed listed, List<String> parent, @Nullable At at) implements Show {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Create(TableName table) implements Show {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Describe(TableName table) implements Show {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record DescribeQuery(ParsedQuery query) implements Show {
    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }
}
