package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.parse.At;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.statement.Report;
import dev.anabranch.database.system.RefTables;
import dev.anabranch.storage.source.RowSource;

/** {@code SHOW BRANCHES} and {@code SHOW TAGS}. */
public record ShowRefs(At.Kind kind) implements Report {
  @Override
  public RowSource rows(Run run) {
    return RefTables.refs(
        run.resources().versions().refs().stream()
            .filter(ref -> ref.type() == Heads.typeOf(kind))
            .toList());
  }
}
