package dev.anabranch.database.modify;

import dev.anabranch.database.context.RowWatch;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the rows of {@link RowChanges}: deletes the old ones, and checks and writes the new. */
final class ChangeSink implements RowSink {
  private final RowChanges changes;
  private final Set<Integer> generated;
  private final TableEdit edit;
  private final TargetTable target;
  private final AtomicLong touched = new AtomicLong();

  /** {@code generated} is as in {@link TableEdit#admit}. */
  ChangeSink(RowChanges changes, Set<Integer> generated, TableEdit edit) {
    this.changes = changes;
    this.generated = generated;
    this.edit = edit;
    this.target = edit.target();
  }

  @Override
  public String name() {
    return target.table().name();
  }

  /** How many rows were inserted, updated or deleted. */
  long touched() {
    return touched.get();
  }

  @Override
  public RowSink.Writer newWriter() {
    return new ChangeWriter();
  }

  private final class ChangeWriter implements RowSink.Writer {
    private final int width = changes.writes() ? target.width() : 0;
    private final List<DataType> types = Batches.types(changes.plan().columns().subList(0, width));
    private final Vector[] gathered = Batches.newVectors(types);
    private final RowSink.Writer files = edit.rows().newWriter();
    private final @Nullable SeenKeys seenKeys =
        changes.onRepeat() instanceof RowChanges.KeepFirst first
            ? new SeenKeys(first.keys(), types, target.context().memory())
            : null;
    private final @Nullable Consumer<Batch> returned = target.returned();
    private int[] rows = {};

    @Override
    public void write(Batch batch) {
      rows = Batches.room(rows, batch.size());
      int count = batch.size();
      if (changes.deletes()) {
        count = deleteOldRows(batch);
      } else if (seenKeys != null) {
        count = keepFirst(batch, seenKeys);
      }
      touched.addAndGet(count);
      if (changes.deletes()) {
        if (returned != null && changes.onlyDeletes()) {
          returned.accept(Batches.gather(batch.columns(), rows, count, gathered));
        }
        count = keepWritten(batch.column(width + 2).flat(), count);
      }
      if (count > 0) {
        Batch written =
            writeNewRows(
                count == batch.size()
                    ? new Batch(Arrays.copyOf(batch.columns(), width), count)
                    : Batches.gather(batch.columns(), rows, count, gathered));
        reportReplaced(batch, written);
      }
    }

    private void reportReplaced(Batch given, Batch written) {
      RowWatch.Replacements replacements = edit.replacements();
      if (replacements != null && changes.deletes()) {
        Vector[] places = {given.column(width), given.column(width + 1)};
        Vector[] chosen = {new Vector(places[0].type()), new Vector(places[1].type())};
        Batches.append(places, rows, written.size(), chosen);
        replacements.written(written, chosen[0], chosen[1]);
      }
    }

    private int deleteOldRows(Batch batch) {
      int fresh =
          edit.deletedRows().add(batch.column(width), batch.column(width + 1), batch.size(), rows);
      if (fresh < batch.size() && changes.onRepeat() instanceof RowChanges.Refuse refuse) {
        throw SqlState.CARDINALITY_VIOLATION.error(
            "%s would change a row of %s twice, because two source rows match it. Remove the"
                + " duplicates from the source.",
            refuse.statement(), name());
      }
      return fresh;
    }

    private int keepFirst(Batch batch, SeenKeys seen) {
      seen.enter(batch);
      int kept = 0;
      for (int row = 0; row < batch.size(); row++) {
        rows[kept] = row;
        kept += seen.claim(row) ? 1 : 0;
      }
      return kept;
    }

    private int keepWritten(Vector written, int count) {
      int kept = 0;
      for (int i = 0; i < count; i++) {
        rows[kept] = rows[i];
        kept += (int) written.longs()[rows[i]];
      }
      return kept;
    }

    private Batch writeNewRows(Batch given) {
      Batch complete = edit.admit(given, generated);
      edit.noteWritten(complete);
      files.write(complete);
      return complete;
    }

    @Override
    public void settle() {
      files.settle();
    }

    @Override
    public void finish() {
      files.finish();
    }

    @Override
    public void close() {
      files.close();
      if (seenKeys != null) {
        seenKeys.close();
      }
    }
  }
}
