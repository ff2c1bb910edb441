package dev.anabranch.database.modify;

import dev.anabranch.compiler.parse.Dml;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.constraint.UniqueKey;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Runs a batch of one-row upserts. One statement cannot upsert a key twice, so the batch is cut
 * into runs in which no key repeats, and each run is one statement.
 */
final class BatchUpsert {
  private final Dml.OnConflict clause;
  private final TargetTable target;
  private final long[] counts;
  private final List<DataType> types;
  private final SeenKeys seen;
  private final List<Batch> run = new ArrayList<>();
  private int nextEntry;

  /** Running it sets {@code counts[i]} to 1 for each entry that inserts or updates a row. */
  BatchUpsert(Dml.OnConflict clause, TargetTable target, long[] counts) {
    this.clause = clause;
    this.target = target;
    this.counts = counts;
    this.types = target.table().columns().stream().map(Field::type).toList();
    this.seen = new SeenKeys(UniqueKey.allOf(target.table()), types, target.context().memory());
  }

  void run(List<Batch> batches) {
    try (seen) {
      for (Batch batch : batches) {
        seen.enter(batch);
        int start = 0;
        for (int row = 0; row < batch.size(); row++) {
          if (!seen.claim(row)) {
            extendRun(batch, start, row);
            finishRun();
            seen.releaseAll();
            seen.claim(row);
            start = row;
          }
        }
        extendRun(batch, start, batch.size());
      }
    }
    finishRun();
  }

  /** Appends rows to the current run, with an extra column for each row's entry number. */
  private void extendRun(Batch batch, int from, int to) {
    int count = to - from;
    Vector[] rows = Batches.newVectors(types);
    Batches.append(batch.columns(), Batches.range(from, count), count, rows);
    Vector entries = new Vector(DataType.INT);
    entries.reset(count);
    for (int row = 0; row < count; row++) {
      entries.longs()[row] = nextEntry++;
    }
    Vector[] columns = Arrays.copyOf(rows, rows.length + 1);
    columns[rows.length] = entries;
    run.add(new Batch(columns, count));
  }

  private void finishRun() {
    List<Column> columns = new ArrayList<>(TableRows.newColumns(target.table()));
    columns.add(new Column("_entry", DataType.INT));
    List<Field> fields = columns.stream().map(c -> new Field(c.name(), c.type())).toList();
    Plan proposed =
        new Plan.Scan(
            new BatchSource("batch", fields, List.copyOf(run)),
            IntStream.range(0, fields.size()).boxed().toList(),
            columns);
    run.clear();
    RowChanges changes = UpsertPlanner.plan(clause, proposed, target);
    try (TableEdit edit = new TableEdit(target, changes.canBeSorted())) {
      edit.commit(changes, edit.apply(changes, false, this::count));
    }
  }

  private void count(Batch batch, int row) {
    counts[(int) batch.column(batch.columns().length - 1).flat().longs()[row]] = 1;
  }
}
