package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A named rule or index over some of a table's columns. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Constraint.PrimaryKey.class, name = "primary-key"),
  @JsonSubTypes.Type(value = Constraint.Unique.class, name = "unique"),
  @JsonSubTypes.Type(value = Constraint.Check.class, name = "check"),
  @JsonSubTypes.Type(value = Constraint.ForeignKey.class, name = "foreign-key"),
  @JsonSubTypes.Type(value = Constraint.Computed.class, name = "computed"),
  @JsonSubTypes.Type(value = Constraint.Index.class, name = "index")
})
public sealed interface Constraint {
  String name();

  List<Integer> fieldIds();

  /** The words that declare it in SQL. */
  String keyword();

  /** The same rule under a name, and on the fields that {@code fields} gives for its own. */
  default Constraint copy(String name, UnaryOperator<Integer> fields) {
    List<Integer> ids = fieldIds().stream().map(fields).toList();
    if (this instanceof Check check) {
      return new Check(name, ids, check.columnNames(), check.sql());
    } else if (this instanceof Computed key) {
      return new Computed(
          name,
          ids,
          key.columnNames(),
          key.parts(),
          key.where(),
          key.unique(),
          key.nullsDistinct(),
          key.indexed().stream().map(fields).toList());
    } else if (this instanceof ForeignKey key) {
      KeyRules old = key.rules();
      KeyRules rules =
          new KeyRules(
              old.onDelete(),
              old.onUpdate(),
              old.clearedOnDelete().stream().map(fields).toList(),
              old.matchFull(),
              old.timing(),
              old.status());
      return new ForeignKey(
          name,
          ids,
          key.referencedSchema(),
          key.referencedTable(),
          key.referencedColumns(),
          key.parent(),
          rules);
    }
    return this instanceof PrimaryKey
        ? new PrimaryKey(name, ids)
        : this instanceof Unique ? new Unique(name, ids) : new Index(name, ids);
  }

  /** Iceberg's identifier fields, in their declared order. */
  record PrimaryKey(String name, List<Integer> fieldIds) implements Constraint {

    @Override
    public String keyword() {
      return "PRIMARY KEY";
    }
  }

  /** A {@code UNIQUE} constraint or a unique index. */
  record Unique(String name, List<Integer> fieldIds) implements Constraint {

    @Override
    public String keyword() {
      return "UNIQUE";
    }
  }

  /**
   * A condition that no row may make false.
   *
   * @param columnNames what {@code sql} calls each of {@code fieldIds}, whatever their names are
   *     now
   */
  record Check(String name, List<Integer> fieldIds, List<String> columnNames, String sql)
      implements Constraint {

    @Override
    public String keyword() {
      return "CHECK";
    }
  }

  /**
   * Requires a row of the parent table for each value of its columns. A key of format 1 has only
   * the names, and is not valid.
   *
   * @param referencedSchema with the next two, the parent's names when the key was declared
   * @param parent what follows renames
   */
  record ForeignKey(
      String name,
      List<Integer> fieldIds,
      String referencedSchema,
      String referencedTable,
      List<String> referencedColumns,
      @Nullable Parent parent,
      KeyRules rules)
      implements Constraint {

    /** The parent table's id, and its columns' ids. */
    public record Parent(String table, List<Integer> fieldIds) {}

    public ForeignKey {
      rules = Objects.requireNonNullElse(rules, KeyRules.OF_FORMAT_1);
    }

    @Override
    public String keyword() {
      return "FOREIGN KEY";
    }

    /** Whether it is found by name, where no table has its parent's id. */
    public boolean goesByName() {
      return parent == null || !rules.enforced();
    }

    public boolean mayReferTo(TableEntry table) {
      return (parent != null && parent.table().equals(table.id()))
          || (goesByName()
              && Names.same(referencedTable, table.name())
              && Names.same(referencedSchema, table.schema()));
    }

    public ForeignKey with(@Nullable Parent otherParent, KeyRules otherRules) {
      return new ForeignKey(
          name,
          fieldIds,
          referencedSchema,
          referencedTable,
          referencedColumns,
          otherParent,
          otherRules);
    }
  }

  /**
   * An index on expressions or on some of the rows, or one in which nulls are equal.
   *
   * @param columnNames what its texts call each of {@code fieldIds}
   * @param indexed those of its parts that are plain columns
   */
  record Computed(
      String name,
      List<Integer> fieldIds,
      List<String> columnNames,
      List<String> parts,
      @Nullable String where,
      boolean unique,
      boolean nullsDistinct,
      List<Integer> indexed)
      implements Constraint {
    @Override
    public String keyword() {
      return unique ? "UNIQUE INDEX" : "INDEX";
    }
  }

  /** An index that allows duplicates. */
  record Index(String name, List<Integer> fieldIds) implements Constraint {

    @Override
    public String keyword() {
      return "INDEX";
    }
  }
}
