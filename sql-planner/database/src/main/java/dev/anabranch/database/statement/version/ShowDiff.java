package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.Argument;
import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.diff.CatalogDiff;
import dev.anabranch.database.statement.Report;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.database.transaction.ReadScope;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.source.RowSource;
import java.util.List;

/** {@code SHOW DIFF}: the objects that differ between two refs. */
public record ShowDiff(Argument from, Argument to) implements Report<VersionContext> {
  @Override
  public List<ResultColumn> describe(VersionContext context) {
    return CatalogDiff.FIELDS.stream().map(ResultColumn::of).toList();
  }

  @Override
  public RowSource rows(VersionContext context) {
    return CatalogDiff.between(state(context, from), state(context, to), context);
  }

  private static CatalogState state(VersionContext context, Argument ref) {
    Revision revision = context.names().revision(At.Ref.named(context.arguments().text(ref)));
    context.transaction().recordRead(revision, ReadScope.HEAD, "");
    return revision.state();
  }
}
