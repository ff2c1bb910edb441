package dev.anabranch.storage.remote;

import dev.anabranch.storage.erasure.ErasedTable;
import dev.anabranch.storage.erasure.ErasureScreen;
import dev.anabranch.storage.erasure.Screening;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The two ends of a transfer.
 *
 * @param isPush whether the target is the remote, where each request counts
 * @param outsideFiles the files outside both warehouses that a table may go on reading
 */
record TransferContext(
    Warehouse source,
    Warehouse target,
    boolean isPush,
    Predicate<String> outsideFiles,
    Screening screening,
    Cancellation cancellation) {
  private static final int ATTEMPTS = 5;

  /** Runs a transfer again if a vacuum on either side has overtaken it. What arrived is reused. */
  <T> T untilUndisturbed(Supplier<T> transfer) {
    for (int attempt = 1; ; attempt++) {
      List<Long> horizons =
          List.of(source.versions().horizon().number(), target.versions().horizon().number());
      List<ErasedTable> erased = ErasedTable.in(target);
      try {
        return transfer.get();
      } catch (AnabranchException e) {
        ErasureScreen.sweepIfOvertaken(erased, target, screening);
        if (e.state() != SqlState.MISSING_FILE && e.state() != SqlState.LOST_RACE) {
          throw e;
        }
        boolean moved =
            !horizons.equals(
                List.of(
                    source.versions().latestHorizon().number(),
                    target.versions().latestHorizon().number()));
        if (moved && attempt == ATTEMPTS) {
          throw SqlState.LOST_RACE.error(
              e, "Vacuums keep overtaking the transfer. No ref was changed. Run it again.");
        }
        // A vacuum whose horizon is older may have been sweeping what the target had left.
        if (!moved && (attempt > 1 || e.state() == SqlState.LOST_RACE)) {
          throw e;
        }
        cancellation.progress().addRetry();
      }
    }
  }
}
