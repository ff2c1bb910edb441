package dev.anabranch.compiler.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements of PostgreSQL's dumps that come down to plainer ones here. */
public sealed interface DumpDdl extends Syntax {
  /**
   * The table property that holds the key of {@code PARTITION BY RANGE}, {@code LIST} or {@code
   * HASH}.
   */
  String PARTITION_KEY = "postgresql.partition-key";

  String NO_OWNERS = "OWNER TO has no effect: there are no users.";
  String NO_STORAGE = "PostgreSQL's settings of storage and replication have no effect.";

  /** A method for each of these statements. */
  interface Visitor<R> {
    R visit(NoEffect syntax);

    R visit(Comment syntax);

    R visit(RenameIndex syntax);

    R visit(AddPartition syntax);

    R visit(Materialize syntax);

    R visit(Refresh syntax);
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

  /** A statement about something that does not exist here, such as an owner. */
  record NoEffect(@Nullable String warning) implements DumpDdl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** On a table, or one of its columns. A null text removes it. */
  record Comment(TableName table, @Nullable String column, @Nullable String text)
      implements DumpDdl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record RenameIndex(TableName index, boolean ifExists, String newName) implements DumpDdl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code exists} tells {@code ATTACH PARTITION} from {@code PARTITION OF}. */
  record AddPartition(TableName parent, TableName partition, boolean exists, Bounds bounds)
      implements DumpDdl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Materialize(Ddl.CreateView view, boolean withData) implements DumpDdl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Refresh(TableName view, boolean withData) implements DumpDdl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * The SQL texts of a partition's values: a list, or else a range's two ends. A default or a hash
   * partition has none.
   */
  record Bounds(List<String> values, List<String> from, List<String> to, boolean isDefault) {}
}
