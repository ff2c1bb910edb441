package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.Argument;
import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.syntax.Show;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.diff.CatalogDiff;
import dev.anabranch.database.merge.MergeBase;
import dev.anabranch.database.statement.Report;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.database.transaction.ReadScope;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.source.RowSource;
import java.util.List;

/** {@code SHOW DIFF}: the objects that differ between two refs. */
public record ShowDiff(Show.Diff syntax) implements Report<VersionContext> {
  @Override
  public List<ResultColumn> describe(VersionContext context) {
    return CatalogDiff.FIELDS.stream().map(ResultColumn::of).toList();
  }

  @Override
  public RowSource rows(VersionContext context) {
    Revision from = revision(context, syntax.from());
    Revision to = revision(context, syntax.to());
    if (!syntax.sinceBase()) {
      return CatalogDiff.between(from.state(), to.state(), context);
    }
    return MergeBase.read(
        from.commit(),
        to.commit(),
        context,
        base -> CatalogDiff.between(base, to.state(), context));
  }

  private static Revision revision(VersionContext context, Argument ref) {
    Revision revision = context.names().revision(At.Ref.named(context.arguments().text(ref)));
    context.transaction().recordRead(revision, ReadScope.HEAD, "");
    return revision;
  }
}
