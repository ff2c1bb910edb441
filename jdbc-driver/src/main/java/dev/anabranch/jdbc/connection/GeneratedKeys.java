package dev.anabranch.jdbc.connection;

import dev.anabranch.database.result.ResultStream;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The identity values that the last execution made. They can be read any number of times. */
final class GeneratedKeys {
  static final GeneratedKeys NONE =
      new GeneratedKeys(new ResultStream(List.of(), BatchStream.of(List.of())));

  private final ResultStream source;
  private final List<Batch> batches = new ArrayList<>();

  GeneratedKeys(ResultStream source) {
    this.source = source;
  }

  /** The named columns; with no names, all of them. */
  synchronized ResultStream select(List<String> names) throws SQLException {
    for (Batch batch = source.batches().next(); batch != null; batch = source.batches().next()) {
      batches.add(batch.copy());
    }
    if (names.isEmpty() || source.columns().isEmpty()) {
      return new ResultStream(source.columns(), BatchStream.of(batches));
    }
    List<String> labels =
        source.columns().stream().map(column -> Names.fold(column.label())).toList();
    List<Integer> chosen = names.stream().map(name -> labels.indexOf(Names.fold(name))).toList();
    if (chosen.contains(-1)) {
      throw SqlErrors.unsupported(
          "Returning the column '"
              + names.get(chosen.indexOf(-1))
              + "', which is not an identity,");
    }
    return new ResultStream(
        chosen.stream().map(source.columns()::get).toList(),
        BatchStream.of(
            batches.stream()
                .map(
                    batch ->
                        new Batch(
                            chosen.stream().map(batch::column).toArray(Vector[]::new),
                            batch.size()))
                .toList()));
  }
}
