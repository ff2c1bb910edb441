package dev.anabranch.database.session;

import dev.anabranch.compiler.syntax.StatementKind;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.KeyRequest;
import dev.anabranch.database.result.Result;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One parsed statement. It binds when it is run or described, and again when its tables change. */
public interface Prepared {

  StatementKind kind();

  /** The number of this statement's own {@code ?}s. */
  int parameterCount();

  List<DataType> parameterTypes();

  /** The columns of its rows; none if it gives only a count. */
  List<ResultColumn> columns();

  /** The same statement, which returns these columns as its generated keys. */
  Prepared returning(KeyRequest keys);

  /** Each parameter is a Java value of any SQL type, and is cast to the type that it needs. */
  Result execute(List<@Nullable Object> parameters, Cancellation cancellation);

  /** Runs once for each row, all or nothing, in one commit. */
  BatchResult executeBatch(List<List<@Nullable Object>> rows, Cancellation cancellation);
}
