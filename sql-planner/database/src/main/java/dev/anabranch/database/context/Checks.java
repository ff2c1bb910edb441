package dev.anabranch.database.context;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.ValueText;
import dev.anabranch.storage.vector.Vector;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Runs checks: the versioned queries that must return no rows. */
public final class Checks {
  private static final int SAMPLE_ROWS = 3;
  private static final int LONGEST_VALUE = 80;

  /**
   * What a check found.
   *
   * @param sample the first offending rows, or why the check could not run; null if it passed
   */
  public record Outcome(String name, long offendingRows, @Nullable String sample) {
    public boolean ok() {
      return sample == null;
    }
  }

  private Checks() {}

  /** A check that no longer binds, or that hits a data error, counts as failed. */
  public static Outcome run(MergeContext context, CheckEntry check, CatalogState state) {
    try {
      return count(
          context, check.name(), context.bindStored(check.sql(), check.defaultSchema(), state));
    } catch (AnabranchException e) {
      if (!e.state().code().matches("(42|2[12]).*")) {
        throw e;
      }
      return new Outcome(check.name(), 0, "The check cannot run: " + e.getMessage());
    }
  }

  private static Outcome count(QueryContext context, String name, BoundQuery query) {
    long count = 0;
    List<String> sample = new ArrayList<>();
    try (BatchStream rows = context.run(query.plan())) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        count += batch.size();
        for (int row = 0; row < batch.size() && sample.size() < SAMPLE_ROWS; row++) {
          sample.add(describe(query, batch, row, context.evaluation().zone()));
        }
      }
    }
    return new Outcome(name, count, count == 0 ? null : String.join(", ", sample));
  }

  private static String describe(BoundQuery query, Batch batch, int row, ZoneId zone) {
    return IntStream.range(0, query.columns().size())
        .mapToObj(i -> query.columns().get(i).label() + "=" + text(batch.column(i), row, zone))
        .collect(joining(", ", "(", ")"));
  }

  private static String text(Vector column, int row, ZoneId zone) {
    return column.isNull(row)
        ? "NULL"
        : StringUtils.abbreviate(ValueText.of(column, row, zone), LONGEST_VALUE);
  }
}
