package dev.anabranch.compiler.syntax;

import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.syntax.parsed.ParsedType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One change of an {@code ALTER TABLE}. A column is a path, which may lead into a struct. */
public sealed interface Alteration {
  /** A method for each kind of change. */
  interface Visitor {
    void visit(AddColumn change);

    void visit(DropColumn change);

    void visit(RenameColumn change);

    void visit(MoveColumn change);

    void visit(SetType change);

    void visit(SetNotNull change);

    void visit(SetDefault change);

    void visit(SetComment change);

    void visit(AddIdentity change);

    void visit(AlterIdentity change);

    void visit(DropIdentity change);

    void visit(DropExpression change);

    void visit(SetMerge change);

    void visit(AlterConstraint change);

    void visit(ValidateConstraint change);

    void visit(AddConstraint change);

    void visit(DropConstraint change);

    void visit(RenameConstraint change);

    void visit(NoEffect change);

    void visit(DropPrimaryKey change);

    void visit(AddPartitionField change);

    void visit(DropPartitionField change);

    void visit(SetProperties change);

    void visit(UnsetProperties change);
  }

  void accept(Visitor visitor);

  record AddColumn(
      Ddl.Column column,
      boolean ifNotExists,
      List<Ddl.Constraint> constraints,
      @Nullable MoveColumn place)
      implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record DropColumn(List<String> column, boolean ifExists, boolean cascade) implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record RenameColumn(List<String> column, String newName) implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /** After no column means first. */
  record MoveColumn(List<String> column, @Nullable String after) implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record SetType(List<String> column, ParsedType type, @Nullable ParsedExpression using)
      implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record SetNotNull(List<String> column, boolean notNull) implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record SetDefault(List<String> column, @Nullable Fragment value) implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record SetComment(List<String> column, @Nullable String comment) implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record AddIdentity(List<String> column, SequenceOptions options) implements Alteration {
    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record AlterIdentity(List<String> column, SequenceOptions options) implements Alteration {
    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record DropIdentity(List<String> column, boolean ifExists) implements Alteration {
    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record DropExpression(List<String> column, boolean ifExists) implements Alteration {
    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record SetMerge(List<String> column, @Nullable String rule) implements Alteration {
    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record AlterConstraint(String name, KeyOptions options) implements Alteration {
    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record ValidateConstraint(String name) implements Alteration {
    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record AddConstraint(Ddl.Constraint constraint) implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record DropConstraint(String name, boolean ifExists, boolean cascade) implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record RenameConstraint(String name, String newName) implements Alteration {
    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /** A change of something that does not exist here, such as an owner. */
  record NoEffect(String warning) implements Alteration {
    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record DropPrimaryKey() implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record AddPartitionField(Ddl.Transform transform) implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record DropPartitionField(Ddl.Transform transform) implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record SetProperties(Map<String, String> properties) implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  record UnsetProperties(List<String> keys) implements Alteration {

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }
}
