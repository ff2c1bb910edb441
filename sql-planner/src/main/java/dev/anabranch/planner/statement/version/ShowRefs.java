package dev.anabranch.planner.statement.version;

import dev.anabranch.planner.parse.At;
import dev.anabranch.planner.resolve.Run;
import dev.anabranch.planner.statement.Report;
import dev.anabranch.planner.system.RefTables;
import dev.anabranch.storage.source.RowSource;

/** {@code SHOW BRANCHES} and {@code SHOW TAGS}. */
public record ShowRefs(At.Kind kind) implements Report {
  @Override
  public RowSource rows(Run run) {
    return RefTables.refs(
        run.workspace().versions().refs().stream()
            .filter(ref -> ref.type() == Heads.typeOf(kind))
            .toList());
  }
}
