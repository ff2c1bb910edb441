package dev.anabranch.compiler.syntax;

import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import dev.anabranch.storage.config.Options;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements that bring rows in and take them out. No {@code columns} means all of them. */
public sealed interface Loading extends Syntax {
  /** A method for each of these statements. */
  interface Visitor<R> {
    R visit(CopyFiles syntax);

    R visit(CopyTopic syntax);

    R visit(Export syntax);

    R visit(Sync syntax);

    R visit(CreatePipe syntax);

    R visit(RefreshPipe syntax);

    R visit(DropPipe syntax);

    R visit(ShowPipes syntax);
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

  record CopyFiles(
      TableName table, List<String> columns, Argument location, Options options, Options format)
      implements Loading {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code topic} starts with the name of its source. */
  record CopyTopic(
      TableName table, List<String> columns, List<String> topic, Options options, Options format)
      implements Loading {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code partitionBy} is empty for an export to one file. */
  record Export(
      Argument location,
      ParsedQuery query,
      List<String> partitionBy,
      Options options,
      Options format)
      implements Loading {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** How much a {@code SYNC} reads, and what becomes of the rows that it loaded before. */
  enum Mode {
    FULL_OVERWRITE,
    FULL_APPEND,
    INCREMENTAL_APPEND,
    INCREMENTAL_DEDUPED;

    public boolean isIncremental() {
      return this == INCREMENTAL_APPEND || this == INCREMENTAL_DEDUPED;
    }
  }

  record Sync(
      boolean wholeSchema,
      TableName target,
      List<String> source,
      Mode mode,
      @Nullable String cursor,
      boolean cdc,
      boolean reset,
      @Nullable List<String> definitionsExcept)
      implements Loading {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record CreatePipe(TableName name, boolean replace, boolean ifNotExists, String sql)
      implements Loading {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record RefreshPipe(TableName name) implements Loading {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record DropPipe(TableName name, boolean ifExists) implements Loading {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record ShowPipes(@Nullable At at) implements Loading {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }
}
