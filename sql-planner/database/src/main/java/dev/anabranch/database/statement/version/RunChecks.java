package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.parse.At;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.context.Checks;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.statement.Report;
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
public record RunChecks(@Nullable At at) implements Report {
  private static final List<Field> FIELDS =
      List.of(
          new Field("name", DataType.VARCHAR),
          new Field("ok", DataType.BOOLEAN),
          new Field("offendingRows", DataType.BIGINT),
          new Field("sample", DataType.VARCHAR));

  @Override
  public RowSource rows(Run run) {
    CatalogState state = run.scope().revision(at).state();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (CheckEntry check : state.entries(CheckEntry.class)) {
      Checks.Outcome outcome = Checks.run(run, check, state);
      rows.add(
          Arrays.asList(outcome.name(), outcome.ok(), outcome.offendingRows(), outcome.sample()));
    }
    return BatchSource.ofRows("checks", FIELDS, rows);
  }

  @Override
  public List<ResultColumn> describe(Run run) {
    return FIELDS.stream().map(ResultColumn::of).toList();
  }
}
