package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.context.Checks;
import dev.anabranch.database.statement.Report;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.database.transaction.ReadScope;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code RUN CHECKS}: a row for each check, passed or not. */
public record RunChecks(@Nullable At at) implements Report<VersionContext> {
  private static final List<Field> FIELDS =
      List.of(
          new Field("name", DataType.VARCHAR),
          new Field("ok", DataType.BOOLEAN),
          new Field("offendingRows", DataType.BIGINT),
          new Field("sample", DataType.VARCHAR));

  @Override
  public RowSource rows(VersionContext context) {
    Revision revision = context.names().revision(at);
    context.transaction().recordRead(revision, ReadScope.HEAD, "");
    CatalogState state = revision.state();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (CheckEntry check : state.entries(CheckEntry.class)) {
      Checks.Outcome outcome = Checks.run(context, check, state);
      rows.add(
          Arrays.asList(outcome.name(), outcome.ok(), outcome.offendingRows(), outcome.sample()));
    }
    return BatchSource.ofRows("checks", FIELDS, rows);
  }

  @Override
  public List<ResultColumn> describe(VersionContext context) {
    return FIELDS.stream().map(ResultColumn::of).toList();
  }
}
