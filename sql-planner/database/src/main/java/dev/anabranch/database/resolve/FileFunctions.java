package dev.anabranch.database.resolve;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.storage.source.RowSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table functions that read files outside any table. */
public interface FileFunctions {
  /** The rows of a call of {@code read_csv} or its like. */
  RowSource read(String function, List<@Nullable Object> arguments, QueryContext context);
}
