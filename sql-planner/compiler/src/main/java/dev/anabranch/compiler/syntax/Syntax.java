package dev.anabranch.compiler.syntax;

import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import dev.anabranch.compiler.syntax.parsed.ParsedSelectList;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parsed statement. */
public sealed interface Syntax
    permits Dml,
        TypeDdl,
        DumpDdl,
        Preparation,
        Syntax.With,
        Ddl,
        Versioning,
        Sharing,
        Show,
        Control,
        Configuration,
        Loading,
        Syntax.Lock,
        Syntax.Query,
        Syntax.Returning,
        Syntax.Explain,
        Syntax.Optimize,
        Syntax.UseSchema,
        Syntax.Register,
        Syntax.Vacuum,
        Syntax.CheckCatalog,
        Syntax.FlushCatalog,
        Syntax.Shutdown {
  <R> R accept(SyntaxVisitor<R> visitor);

  StatementKind statementKind();

  record Query(ParsedQuery query) implements Syntax {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public StatementKind statementKind() {
      return StatementKind.QUERY;
    }
  }

  /** A change of rows, and the select list after its {@code RETURNING}. */
  record Returning(Dml change, ParsedSelectList items) implements Syntax {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public StatementKind statementKind() {
      return StatementKind.RETURNING;
    }
  }

  /** A {@code WITH} that holds a change of rows, or stands before one. */
  record With(List<Item> items, Syntax body) implements Syntax {
    /** A query, or a change with or without {@code RETURNING}. */
    public record Item(String name, List<String> columns, Syntax statement) {}

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public StatementKind statementKind() {
      return body instanceof Dml ? StatementKind.UPDATE : StatementKind.RETURNING;
    }
  }

  record Explain(boolean analyze, Syntax statement) implements Syntax {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public StatementKind statementKind() {
      return StatementKind.QUERY;
    }
  }

  /** The name is {@code [catalog.]schema}. */
  record UseSchema(List<String> name) implements Syntax {
    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public StatementKind statementKind() {
      return StatementKind.UPDATE;
    }
  }

  record Optimize(TableName table) implements Syntax {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public StatementKind statementKind() {
      return StatementKind.COMMAND;
    }
  }

  /** The source is a metadata {@code file}, or else the table that {@code source} names. */
  record Register(
      TableName table, boolean ifNotExists, @Nullable Argument file, List<String> source)
      implements Syntax {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public StatementKind statementKind() {
      return StatementKind.COMMAND;
    }
  }

  record Vacuum(Duration retain, boolean dryRun) implements Syntax {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public StatementKind statementKind() {
      return StatementKind.COMMAND;
    }
  }

  record CheckCatalog(@Nullable At at) implements Syntax {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public StatementKind statementKind() {
      return StatementKind.COMMAND;
    }
  }

  record FlushCatalog(@Nullable At at) implements Syntax {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public StatementKind statementKind() {
      return StatementKind.COMMAND;
    }
  }

  record Shutdown() implements Syntax {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public StatementKind statementKind() {
      return StatementKind.COMMAND;
    }
  }

  record Lock(List<TableName> tables, LockMode mode, Locking.Wait waiting) implements Syntax {
    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public StatementKind statementKind() {
      return StatementKind.UPDATE;
    }
  }
}
