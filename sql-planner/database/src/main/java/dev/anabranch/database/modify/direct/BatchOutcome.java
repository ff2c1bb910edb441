package dev.anabranch.database.modify.direct;

import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;

/** Collects the counts and the generated keys of a batch's entries, in order. */
public final class BatchOutcome {
  private final long[] counts;
  private final List<ResultStream> generatedKeys = new ArrayList<>();
  private int done;

  public BatchOutcome(int entries) {
    this.counts = new long[entries];
  }

  /** How many entries have run. */
  int done() {
    return done;
  }

  public void add(long count) {
    counts[done++] = count;
  }

  public void addKeys(Result result) {
    if (result.generatedKeys() != null) {
      generatedKeys.add(result.generatedKeys());
    }
  }

  public BatchResult result() {
    if (generatedKeys.size() < 2) {
      return new BatchResult(counts, generatedKeys.isEmpty() ? null : generatedKeys.get(0));
    }
    List<Batch> batches = new ArrayList<>();
    for (ResultStream keys : generatedKeys) {
      for (Batch batch = keys.batches().next(); batch != null; batch = keys.batches().next()) {
        batches.add(batch);
      }
    }
    return new BatchResult(
        counts, new ResultStream(generatedKeys.get(0).columns(), BatchStream.of(batches)));
  }
}
