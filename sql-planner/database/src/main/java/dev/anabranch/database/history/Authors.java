package dev.anabranch.database.history;

import dev.anabranch.database.history.trail.Authorship;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.List;

/** The columns of {@link Authorship} for each step, from which batches take theirs. */
final class Authors implements AutoCloseable {
  private final Batch bySteps;
  private final Reservation reserved;

  Authors(List<Authorship> authors, MemoryBudget memory) {
    this.bySteps =
        Batch.of(
            Authorship.FIELDS.stream().map(Field::type).toList(),
            authors.stream().map(Authorship::values).toList());
    this.reserved = memory.reservation("the commits of a table's history");
    reserved.resize(bySteps.retainedBytes());
  }

  List<Vector> of(int[] steps, int count) {
    return List.of(KeptPlan.select(bySteps, steps, count).columns());
  }

  @Override
  public void close() {
    reserved.close();
  }
}
