package dev.anabranch.storage.remote;

import dev.anabranch.storage.commit.ObjectBatch.NewObject;
import dev.anabranch.storage.fileio.TableFolders;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.version.ArrivalLog;
import dev.anabranch.storage.version.RefEdit;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Carries out a plan: announces it in the target's log, copies the files, stores the objects, and
 * in one last record retains the commits and moves the refs. Until then nothing reads any of it.
 */
final class Transfer {
  /** Reading one object reads its whole record. */
  private static final int RECORD_BYTES = 256 << 10;

  private Transfer() {}

  /**
   * @param began the target's log number before the plan looked at it
   * @param inOneRecord true if the target may have some of the commits. They must then be retained
   *     by the record that holds them again, since a reader may find either copy.
   */
  static Traffic run(
      TransferContext context,
      TransferPlan plan,
      long began,
      boolean inOneRecord,
      Consumer<RefEdit> decide) {
    Warehouse target = context.target();
    ArrivalLog log = target.arrivalLog();
    FileCopier copier = new FileCopier(context);
    List<NewObject> batch = new ArrayList<>();
    if (!plan.isEmpty()) {
      announce(context, plan, began);
      copier.copy(plan.cargo().files());
      plan.loads()
          .forEach(
              segment -> target.tables().loads().copy(segment, context.source().tables().loads()));
      plan.purge(began);
    }
    long packed = 0;
    long waiting = 0;
    for (Cargo.Packed object : plan.cargo().objects()) {
      NewObject next = object.read();
      if (!inOneRecord && !batch.isEmpty() && waiting + next.content().length > RECORD_BYTES) {
        log.store(began, List.copyOf(batch), context.cancellation());
        batch.clear();
        waiting = 0;
      }
      batch.add(next);
      waiting += next.content().length;
      packed += next.content().length;
    }
    log.publish(
        plan.arrival(began, batch), decide, target.versions()::commitOf, context.cancellation());
    return new Traffic(
        plan.commitCount(), copier.files(), copier.bytes() + packed, plan.erasedCount());
  }

  private static void announce(TransferContext context, TransferPlan plan, long began) {
    String own = context.target().tables().io().folders().warehouseId();
    long copiedNumber =
        plan.cargo().files().stream()
            .map(Cargo.Stored::key)
            .filter(key -> TableFolders.writerOf(key).equals(own))
            .flatMapToLong(key -> WarehouseFiles.beganOf(key).stream())
            .max()
            .orElse(-1);
    Set<String> origins = plan.writers();
    origins.remove(own);
    context
        .target()
        .arrivalLog()
        .announce(began, plan.names(), origins, copiedNumber, context.cancellation());
  }
}
