package dev.anabranch.database.statement;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.List;

/** A statement that answers with one row, {@code ok} and {@code summary}. */
public interface Command<C extends StatementContext> extends Statement<C> {
  List<Field> FIELDS =
      List.of(new Field("ok", DataType.BOOLEAN), new Field("summary", DataType.VARCHAR));

  @Override
  default List<ResultColumn> describe(C context) {
    return FIELDS.stream().map(ResultColumn::of).toList();
  }

  static Result done(String summary) {
    return counted(summary, 1);
  }

  static Result nothingToDo(String summary) {
    return counted(summary, 0);
  }

  static Result counted(String summary, long count) {
    return Result.command(ResultStream.of(FIELDS, List.of(List.of(true, summary))), count);
  }
}
