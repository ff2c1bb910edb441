package dev.anabranch.compiler.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code SHOW} and {@code DESCRIBE} statements. */
public sealed interface Show extends Syntax {
  record Refs(At.Kind kind) implements Show {}

  record Log(@Nullable At at) implements Show {}

  record Diff(Argument from, Argument to) implements Show {}

  /** What a list is of. */
  enum Listed {
    TABLES,
    VIEWS,
    SCHEMAS,
    CHECKS
  }

  /** {@code parent} is the schema or catalog after {@code IN}, or empty. */
  record Objects(Listed listed, List<String> parent, @Nullable At at) implements Show {}

  record Create(TableName table) implements Show {}

  record Describe(TableName table) implements Show {}
}
