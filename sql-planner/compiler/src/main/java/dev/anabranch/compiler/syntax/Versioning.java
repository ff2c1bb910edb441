package dev.anabranch.compiler.syntax;

import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The statements about refs and history. An absent ref means the connection's. */
public sealed interface Versioning extends Syntax {
  @Override
  default StatementKind statementKind() {
    return StatementKind.COMMAND;
  }

  record CreateRef(
      At.Kind kind,
      boolean ifNotExists,
      Argument name,
      At.@Nullable Ref start,
      @Nullable Duration lifetime)
      implements Versioning {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record DropRef(At.Kind kind, boolean ifExists, Argument name, @Nullable Argument expectedHead)
      implements Versioning {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record AssignRef(At.Kind kind, Argument name, At.Ref target) implements Versioning {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code PROTECT} and {@code UNPROTECT}. */
  record Protect(Argument branch, boolean on) implements Versioning {
    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Erase(TableName table, @Nullable String alias, ParsedExpression where, boolean dryRun)
      implements Versioning {
    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Use(At.Ref ref) implements Versioning {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Merge(
      Argument source,
      @Nullable Argument sourceHead,
      @Nullable Argument target,
      @Nullable Argument targetHead,
      Options options)
      implements Versioning {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code CHERRY PICK} and {@code REVERT}. */
  record Replay(boolean revert, At.Ref commit, @Nullable Argument target, Options options)
      implements Versioning {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record RollbackTable(TableName table, At to) implements Versioning {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record RunChecks(@Nullable At at) implements Versioning {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** What becomes of an object in conflict. */
  enum Policy {
    CANCEL,
    OVERWRITE,
    DISCARD,
    KEEP_SOURCE,
    KEEP_TARGET
  }

  /**
   * How to merge, pick or revert.
   *
   * @param exceptions the policies of single tables, by their names as typed
   * @param skipChecks whether to skip all checks, and not only {@code skippedChecks}
   */
  record Options(
      Policy policy,
      Map<List<String>, Policy> exceptions,
      boolean skipChecks,
      List<String> skippedChecks,
      boolean squash,
      boolean dryRun,
      @Nullable Argument message) {}
}
