package dev.anabranch.compiler.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements that define enums and domains. */
public sealed interface TypeDdl extends Syntax {
  /** A method for each of these statements. */
  interface Visitor<R> {
    R visit(CreateEnum syntax);

    R visit(CreateDomain syntax);

    R visit(AddLabel syntax);

    R visit(RenameLabel syntax);

    R visit(RenameType syntax);

    R visit(DropTypes syntax);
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

  record CreateEnum(TableName name, List<String> labels) implements TypeDdl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record CreateDomain(TableName name, Ddl.Column base, List<Ddl.Constraint> constraints)
      implements TypeDdl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** With no {@code neighbour}, the label comes last. */
  record AddLabel(
      TableName name, String label, boolean ifNotExists, @Nullable String neighbour, boolean before)
      implements TypeDdl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record RenameLabel(TableName name, String label, String newLabel) implements TypeDdl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record RenameType(TableName name, String newName) implements TypeDdl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record DropTypes(List<TableName> names, boolean ifExists, boolean cascade) implements TypeDdl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }
}
