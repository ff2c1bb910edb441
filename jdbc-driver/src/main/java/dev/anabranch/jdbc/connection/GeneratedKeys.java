package dev.anabranch.jdbc.connection;

import dev.anabranch.database.result.KeyRequest;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keys of the rows that the last execution wrote. They can be read any number of times. */
final class GeneratedKeys {
  static final GeneratedKeys NONE =
      new GeneratedKeys(new ResultStream(List.of(), BatchStream.of(List.of())));

  private final ResultStream source;
  private final List<Batch> batches = new ArrayList<>();

  GeneratedKeys(ResultStream source) {
    this.source = source;
  }

  static KeyRequest request(int generatedKeys) throws SQLException {
    if (generatedKeys != Statement.RETURN_GENERATED_KEYS
        && generatedKeys != Statement.NO_GENERATED_KEYS) {
      throw SqlErrors.of(
          SqlState.INVALID_ARGUMENT, "%d is no constant of Statement.", generatedKeys);
    }
    return generatedKeys == Statement.RETURN_GENERATED_KEYS ? KeyRequest.ANY : KeyRequest.UNASKED;
  }

  static KeyRequest request(String @Nullable [] names) {
    return names == null || names.length == 0
        ? KeyRequest.UNASKED
        : new KeyRequest(true, List.of(names), List.of());
  }

  static KeyRequest request(int @Nullable [] numbers) {
    return numbers == null || numbers.length == 0
        ? KeyRequest.UNASKED
        : new KeyRequest(true, List.of(), IntStream.of(numbers).boxed().toList());
  }

  synchronized ResultStream rows() {
    for (Batch batch = source.batches().next(); batch != null; batch = source.batches().next()) {
      batches.add(batch.copy());
    }
    return new ResultStream(source.columns(), BatchStream.of(batches));
  }
}
