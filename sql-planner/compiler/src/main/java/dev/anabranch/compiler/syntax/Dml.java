package dev.anabranch.compiler.syntax;

import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.syntax.parsed.ParsedFrom;
import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements that change rows. */
public sealed interface Dml extends Syntax {
  /** A method for each of these statements. */
  interface Visitor<R> {
    R visit(Insert syntax);

    R visit(Update syntax);

    R visit(Delete syntax);

    R visit(Merge syntax);
  }

  <R> R accept(Visitor<R> visitor);

  @Override
  default <R> R accept(SyntaxVisitor<R> visitor) {
    return visitor.visit(this);
  }

  @Override
  default StatementKind statementKind() {
    return StatementKind.UPDATE;
  }

  TableName table();

  @Nullable String alias();

  /** Whether it can delete or update a row that is there. */
  boolean removesRows();

  /** Its first words, for the message of its commit. */
  String verb();

  /**
   * {@code INSERT INTO} and {@code INSERT OVERWRITE}.
   *
   * @param columns none if not listed
   * @param source null for {@code DEFAULT VALUES}
   */
  record Insert(
      TableName table,
      @Nullable String alias,
      List<String> columns,
      @Nullable ParsedQuery source,
      boolean overwrite,
      @Nullable Fragment replaceWhere,
      @Nullable OnConflict onConflict,
      Overriding overriding,
      boolean byName)
      implements Dml {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public boolean removesRows() {
      return overwrite || (onConflict != null && !onConflict.assignments().isEmpty());
    }

    @Override
    public String verb() {
      return overwrite ? "INSERT OVERWRITE" : "INSERT INTO";
    }
  }

  /**
   * {@code ON CONFLICT [(columns) | ON CONSTRAINT name] DO NOTHING | DO UPDATE SET ... [WHERE]}.
   *
   * @param key the columns or expressions of an index
   * @param covering the condition of a partial index
   * @param assignments none for {@code DO NOTHING}
   */
  record OnConflict(
      List<ParsedExpression> key,
      @Nullable ParsedExpression covering,
      @Nullable String constraint,
      List<Assignment> assignments,
      @Nullable ParsedExpression where) {}

  /** Which value of an identity column gives way, where an insert supplies one. */
  enum Overriding {
    NOTHING,
    SYSTEM_VALUE,
    USER_VALUE
  }

  /** {@code column = value}. The column may be qualified, or be a path into a struct. */
  record Assignment(List<String> column, ParsedExpression value) {}

  /** {@code from} is the {@code FROM} clause of other tables to join with. */
  record Update(
      TableName table,
      @Nullable String alias,
      List<Assignment> assignments,
      @Nullable ParsedFrom from,
      @Nullable ParsedExpression where)
      implements Dml {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public boolean removesRows() {
      return true;
    }

    @Override
    public String verb() {
      return "UPDATE";
    }
  }

  /** {@code using} is the {@code FROM} clause of other tables to join with. */
  record Delete(
      TableName table,
      @Nullable String alias,
      @Nullable ParsedFrom using,
      @Nullable ParsedExpression where)
      implements Dml {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public boolean removesRows() {
      return true;
    }

    @Override
    public String verb() {
      return "DELETE FROM";
    }
  }

  /** {@code source} is a {@code FROM} item with its alias. */
  record Merge(
      TableName table,
      @Nullable String alias,
      ParsedFrom source,
      ParsedExpression on,
      List<When> clauses)
      implements Dml {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public boolean removesRows() {
      return clauses.stream()
          .map(When::action)
          .anyMatch(action -> action instanceof UpdateRow || action instanceof DeleteRow);
    }

    @Override
    public String verb() {
      return "MERGE INTO";
    }
  }

  /** Which rows a {@code WHEN} clause is about. */
  enum Match {
    MATCHED,
    NOT_MATCHED,
    NOT_MATCHED_BY_SOURCE
  }

  record When(Match match, @Nullable ParsedExpression condition, Action action) {}

  /** What follows {@code THEN}. */
  sealed interface Action {}

  /** No assignments means {@code SET *}. */
  record UpdateRow(List<Assignment> assignments) implements Action {}

  record DeleteRow() implements Action {}

  /**
   * No columns means all of them, and no values means {@code DEFAULT VALUES}, unless it is {@code
   * INSERT *}.
   */
  record InsertRow(
      List<String> columns, List<ParsedExpression> values, Overriding overriding, boolean star)
      implements Action {}

  record DoNothing() implements Action {}
}
