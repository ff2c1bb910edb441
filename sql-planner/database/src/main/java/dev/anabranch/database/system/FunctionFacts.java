package dev.anabranch.database.system;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Declaration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A built-in function under one of its names, as clients list it.
 *
 * @param kind {@code SCALAR}, {@code AGGREGATE}, {@code WINDOW} or {@code TABLE}
 */
public record FunctionFacts(String name, String kind, String comment) {
  private static final String TABLE = "TABLE";

  /** The planner answers these itself, so the engine's registry does not know them. */
  private static final List<FunctionFacts> PLANNED =
      List.of(
          new FunctionFacts("coalesce", "SCALAR", "The first argument that is not null."),
          new FunctionFacts("merge_base", "SCALAR", "The commit where two refs parted."),
          new FunctionFacts("generate_series", TABLE, "The values from a start to an end."),
          new FunctionFacts("merge_conflicts", TABLE, "A table's rows that would stop a merge."),
          new FunctionFacts("read_csv", TABLE, "The rows of CSV files."),
          new FunctionFacts("read_json", TABLE, "The rows of JSON files."),
          new FunctionFacts("read_parquet", TABLE, "The rows of Parquet files."),
          new FunctionFacts("schema_diff", TABLE, "The definitions that differ between two refs."),
          new FunctionFacts(
              "table_blame", TABLE, "A table's rows, each with the commit that last changed it."),
          new FunctionFacts(
              "table_changes", TABLE, "Each change of a table's rows, commit by commit."),
          new FunctionFacts("table_diff", TABLE, "A table's rows that differ between two refs."),
          new FunctionFacts("table_files", TABLE, "A table's data and delete files."),
          new FunctionFacts("table_history", TABLE, "When each snapshot became current."),
          new FunctionFacts("table_manifests", TABLE, "A table's manifests."),
          new FunctionFacts("table_partitions", TABLE, "A table's partitions."),
          new FunctionFacts("table_snapshot", TABLE, "A table's snapshots."));

  public static List<FunctionFacts> all() {
    return Stream.concat(Functions.all().stream().flatMap(FunctionFacts::of), PLANNED.stream())
        .sorted(Comparator.comparing(FunctionFacts::name))
        .toList();
  }

  /** Operators, and what only the planner calls, are left out. */
  private static Stream<FunctionFacts> of(Declaration function) {
    return function.names().stream()
        .filter(name -> !function.doc().isEmpty() && name.matches("\\w+"))
        .map(name -> new FunctionFacts(name, function.kind().name(), function.doc()));
  }

  public boolean returnsTable() {
    return kind.equals(TABLE);
  }
}
