package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.parse.Argument;
import dev.anabranch.compiler.parse.At;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.diff.CatalogDiff;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.statement.Report;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.source.RowSource;
import java.util.List;

/** {@code SHOW DIFF}: what would turn one ref into the other. */
public record ShowDiff(Argument from, Argument to) implements Report {
  @Override
  public List<ResultColumn> describe(Run run) {
    return CatalogDiff.FIELDS.stream().map(ResultColumn::of).toList();
  }

  @Override
  public RowSource rows(Run run) {
    return CatalogDiff.between(state(run, from), state(run, to), run);
  }

  private static CatalogState state(Run run, Argument ref) {
    return run.scope().revision(At.Ref.named(run.arguments().text(ref))).state();
  }
}
