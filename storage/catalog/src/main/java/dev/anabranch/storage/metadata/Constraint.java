package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;

/** A named rule or index over some of a table's columns. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Constraint.PrimaryKey.class, name = "primary-key"),
  @JsonSubTypes.Type(value = Constraint.Unique.class, name = "unique"),
  @JsonSubTypes.Type(value = Constraint.Check.class, name = "check"),
  @JsonSubTypes.Type(value = Constraint.ForeignKey.class, name = "foreign-key"),
  @JsonSubTypes.Type(value = Constraint.Index.class, name = "index")
})
public sealed interface Constraint {
  String name();

  List<Integer> fieldIds();

  /** The words that declare it in SQL. */
  String keyword();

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

  /** Recorded and shown, never enforced. */
  record ForeignKey(
      String name,
      List<Integer> fieldIds,
      String referencedSchema,
      String referencedTable,
      List<String> referencedColumns)
      implements Constraint {

    @Override
    public String keyword() {
      return "FOREIGN KEY";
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
