package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.object.ObjectStore;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Runs a workload again and again, with a fault at one call of the store after another. */
final class Sweep {
  /** {@code -Dfaults.all=true} tries every fault at every call, on every store. */
  private static final boolean ALL = Boolean.getBoolean("faults.all");

  private Sweep() {}

  /** Each fault meets every {@code stride}th call, and the faults take turns over the calls. */
  static void run(ObjectStore store, Workload workload, int stride) throws SQLException {
    int step = ALL ? 1 : stride;
    int trials = 0;
    for (Fault fault : Fault.values()) {
      int first =
          (fault.ordinal() * Math.max(1, step / Fault.values().length) + workload.ordinal()) % step;
      for (int call = first; trial(store, workload, fault, call); call += step) {
        trials++;
      }
    }
    assertThat(trials).as("faults that struck").isPositive();
  }

  /** Returns false if the workload ended before that call. */
  private static boolean trial(ObjectStore store, Workload workload, Fault fault, int call)
      throws SQLException {
    Workload.start().restore(store);
    FaultyStore faulty = new FaultyStore(store);
    workload.outcomes();
    try (Client client = Mounts.connect(faulty)) {
      faulty.arm(fault, call);
      SQLException failure = attempt(workload, client);
      Optional<String> hit = faulty.recover();
      String story = "%s, %s at call %d (%s)".formatted(workload, fault, call, hit.orElse("none"));
      if (failure != null && !states(fault).contains(failure.getSQLState())) {
        throw new AssertionError(story + " gave " + failure.getSQLState(), failure);
      }
      verify(workload, store, client, failure, story);
      return hit.isPresent();
    }
  }

  private static List<String> states(Fault fault) {
    return switch (fault) {
      case FULL_DISK -> List.of("53100");
      case INTERRUPT -> List.of("57014");
      default -> fault.isOutage() ? List.of("58030", "40003") : List.of("58030");
    };
  }

  /** Returns the workload's failure, or null. */
  static SQLException attempt(Workload workload, Client client) {
    try {
      workload.run(client);
      return null;
    } catch (SQLException e) {
      return e;
    }
  }

  /** The store holds what the answer promised, and the client, with no fault left, carries on. */
  static void verify(
      Workload workload, ObjectStore store, Client client, SQLException failure, String story)
      throws SQLException {
    Workload.Outcomes outcomes = workload.outcomes();
    List<String> found = Workload.contents(store);
    if (failure == null) {
      assertThat(found).as(story).isEqualTo(outcomes.after());
    } else {
      carryOn(workload, client, found, failure, story);
    }
    if (workload == Workload.VACUUM) {
      assertThat(Workload.tableFiles(store)).as(story).isEqualTo(outcomes.tableFiles());
    }
  }

  private static void carryOn(
      Workload workload, Client client, List<String> found, SQLException failure, String story)
      throws SQLException {
    Workload.Outcomes outcomes = workload.outcomes();
    if (workload == Workload.VACUUM) {
      // It may stop half way, but only with all that it still retains whole.
      client.run("CHECK CATALOG");
    }
    if (failure.getSQLState().equals("40003")) {
      assertThat(found).as(story).isIn(outcomes.before(), outcomes.after());
    } else {
      assertThat(found).as("%s: %s", story, failure).isEqualTo(outcomes.before());
    }
    if (found.equals(outcomes.before())) {
      workload.run(client);
    }
    assertThat(Workload.contents(client)).as("%s, run again", story).isEqualTo(outcomes.after());
  }
}
