package dev.anabranch.ingest.statement;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.ingest.row.LoadOutcome;
import dev.anabranch.ingest.row.Rejections;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The result of {@code COPY INTO}: a row for each file, or each partition of a topic. */
final class LoadReport {
  private static final List<Field> FIELDS =
      List.of(
          new Field("file", DataType.VARCHAR),
          new Field("status", DataType.VARCHAR),
          new Field("rows_parsed", DataType.BIGINT),
          new Field("rows_loaded", DataType.BIGINT),
          new Field("errors_seen", DataType.BIGINT),
          new Field("first_error", DataType.VARCHAR));

  private final Map<String, List<@Nullable Object>> rows = new TreeMap<>();
  private final @Nullable ValidationMode validation;
  private final Rejections rejections;
  private final StatementContext context;
  private long rowsLoaded;

  LoadReport(@Nullable ValidationMode validation, StatementContext context) {
    this.validation = validation;
    this.context = context;
    this.rejections =
        validation == ValidationMode.RETURN_ALL_ERRORS
            ? Rejections.all(context.memory())
            : Rejections.first();
  }

  static List<ResultColumn> describe(@Nullable ValidationMode validation) {
    return (validation == ValidationMode.RETURN_ALL_ERRORS ? Rejections.FIELDS : FIELDS)
        .stream().map(ResultColumn::of).toList();
  }

  Rejections rejections() {
    return rejections;
  }

  void skipped(String source) {
    rows.put(source, Arrays.asList(source, "SKIPPED", 0L, 0L, 0L, null));
  }

  void loaded(String source, LoadOutcome outcome) {
    rowsLoaded += outcome.goodRows();
    add(
        source,
        outcome.badRows() == 0 ? "LOADED" : "PARTIALLY_LOADED",
        outcome,
        outcome.goodRows());
  }

  void failed(String source, LoadOutcome outcome) {
    add(source, "LOAD_FAILED", outcome, 0);
  }

  private void add(String source, String status, LoadOutcome outcome, long loaded) {
    long errors = outcome.badRows() + (outcome.isUnreadable() ? 1 : 0);
    rows.put(
        source,
        Arrays.asList(
            source,
            status,
            outcome.goodRows() + outcome.badRows(),
            loaded,
            errors,
            outcome.firstError()));
  }

  Result result() {
    if (validation == ValidationMode.RETURN_ALL_ERRORS) {
      return Result.command(ResultStream.of(Rejections.FIELDS, rejections.rows()), 0);
    }
    rejections.warn(context::warn);
    return Result.command(
        ResultStream.of(FIELDS, List.copyOf(rows.values())), validation == null ? rowsLoaded : 0);
  }
}
