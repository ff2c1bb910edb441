package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.At;
import dev.anabranch.database.statement.Report;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.database.system.RefTables;
import dev.anabranch.storage.source.RowSource;

/** {@code SHOW BRANCHES} and {@code SHOW TAGS}. */
public record ShowRefs(At.Kind kind) implements Report<VersionContext> {
  @Override
  public RowSource rows(VersionContext context) {
    context.transaction().recordReadOfRefs();
    return RefTables.shortRefs(
        context.versions().refs().stream()
            .filter(ref -> ref.type() == RefChecks.typeOf(kind))
            .toList());
  }
}
