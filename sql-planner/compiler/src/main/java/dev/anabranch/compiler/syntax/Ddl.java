package dev.anabranch.compiler.syntax;

import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import dev.anabranch.compiler.syntax.parsed.ParsedType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The statements that define objects. */
public sealed interface Ddl extends Syntax {
  @Override
  default StatementKind statementKind() {
    return StatementKind.UPDATE;
  }

  /** The word after {@code DROP} or {@code ALTER}. */
  enum Kind {
    TABLE,
    VIEW,
    SCHEMA,
    INDEX,
    SEQUENCE,
    CHECK
  }

  /** What a commit does to a temporary table. */
  enum OnCommit {
    PRESERVE_ROWS,
    DELETE_ROWS,
    DROP
  }

  /** {@code onCommit} is null unless it is temporary. */
  record CreateTable(
      TableName table,
      boolean replace,
      boolean ifNotExists,
      List<Column> columns,
      List<Constraint> constraints,
      List<Like> likes,
      List<Transform> partition,
      List<SortKey> order,
      @Nullable String location,
      Map<String, String> properties,
      @Nullable ParsedQuery query,
      boolean withData,
      @Nullable OnCommit onCommit)
      implements Ddl {
    /** One that only a query defines, whose columns it may rename. */
    public static CreateTable as(
        TableName table,
        boolean ifNotExists,
        List<String> names,
        Map<String, String> properties,
        ParsedQuery query,
        boolean withData,
        @Nullable OnCommit onCommit) {
      List<Column> columns =
          names.stream()
              .map(name -> new Column(List.of(name), null, false, null, null, null, null))
              .toList();
      return new CreateTable(
          table,
          false,
          ifNotExists,
          columns,
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          null,
          properties,
          query,
          withData,
          onCommit);
    }

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record AlterTable(TableName table, boolean ifExists, List<Alteration> changes) implements Ddl {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Rename(Kind kind, TableName name, boolean ifExists, List<String> newName) implements Ddl {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Truncate(List<TableName> tables, boolean restartIdentity, boolean cascade) implements Ddl {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record CreateSchema(TableName name, boolean ifNotExists) implements Ddl {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record CreateView(
      TableName name,
      boolean replace,
      boolean ifNotExists,
      List<String> columns,
      String query,
      boolean temporary)
      implements Ddl {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record CreateCheck(TableName name, boolean replace, String query) implements Ddl {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public StatementKind statementKind() {
      return StatementKind.COMMAND;
    }
  }

  record CreateIndex(@Nullable String name, TableName table, boolean ifNotExists, IndexKey key)
      implements Ddl {
    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** What an index holds. */
  record IndexKey(
      List<Fragment> parts, @Nullable Fragment where, boolean unique, boolean nullsDistinct) {}

  /**
   * {@code LIKE source} among a table's columns.
   *
   * @param position how many declared columns come before its
   * @param included such as {@code DEFAULTS}, in upper case
   */
  record Like(TableName source, int position, Set<String> included) {
    public static final Set<String> ALL =
        Set.of(
            "COMMENTS",
            "COMPRESSION",
            "CONSTRAINTS",
            "DEFAULTS",
            "GENERATED",
            "IDENTITY",
            "INDEXES",
            "STATISTICS",
            "STORAGE");
  }

  record CreateSequence(TableName name, boolean ifNotExists, SequenceOptions options)
      implements Ddl {
    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record AlterSequence(TableName name, boolean ifExists, SequenceOptions options) implements Ddl {
    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Drop(Kind kind, List<TableName> names, boolean ifExists, boolean cascade) implements Ddl {

    @Override
    public <R> R accept(SyntaxVisitor<R> visitor) {
      return visitor.visit(this);
    }

    @Override
    public StatementKind statementKind() {
      return kind == Kind.CHECK ? StatementKind.COMMAND : StatementKind.UPDATE;
    }
  }

  /**
   * A column's definition.
   *
   * @param path longer than one name for a new field of a struct
   * @param type absent where a query supplies it
   */
  record Column(
      List<String> path,
      @Nullable ParsedType type,
      boolean notNull,
      @Nullable Fragment defaultValue,
      @Nullable SequenceOptions identity,
      @Nullable Fragment generated,
      @Nullable String comment) {
    public String name() {
      return path.get(path.size() - 1);
    }
  }

  /** A constraint of the table or of one column. */
  sealed interface Constraint {
    @Nullable String name();

    <R> R accept(Visitor<R> visitor);

    /** A method for each kind of constraint. */
    interface Visitor<R> {
      R visit(PrimaryKey constraint);

      R visit(Unique constraint);

      R visit(Check constraint);

      R visit(ForeignKey constraint);
    }
  }

  record PrimaryKey(@Nullable String name, List<String> columns) implements Constraint {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Unique(@Nullable String name, List<String> columns, boolean nullsDistinct)
      implements Constraint {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Check(@Nullable String name, Fragment condition) implements Constraint {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** With no {@code referenced} columns, it refers to that table's primary key. */
  record ForeignKey(
      @Nullable String name,
      List<String> columns,
      List<String> table,
      List<String> referenced,
      KeyOptions options)
      implements Constraint {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A bare column is the function {@code identity}. A {@code width} of 0 means none. */
  record Transform(String function, int width, List<String> column) {}

  record SortKey(Transform transform, boolean descending, boolean nullsFirst) {}
}
