package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.object.ObjectStore;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Runs a workload again and again, with a fault at one call of the store after another. */
final class Sweep {
  /** {@code -Dfaults.all=true} tries every fault at every call, on every store. */
  static final boolean ALL = Boolean.getBoolean("faults.all");

  private Sweep() {}

  /** Each fault meets every {@code stride}th call, and the faults take turns over the calls. */
  static void run(ObjectStore store, Workload workload, int stride) throws SQLException {
    Image.clear(store);
    run(stride, workload.ordinal(), (fault, call) -> trial(store, workload, fault, call));
  }

  /** The same through commits that share a record, the flush that they start, and the close. */
  static void runShared(ObjectStore store, int stride) throws SQLException {
    int commitsBefore;
    try (Client client = Mounts.connect(Workload.start().inMemory())) {
      commitsBefore = SharedCommits.commits(client);
    }
    Image.clear(store);
    Set<Fault> shared = EnumSet.noneOf(Fault.class);
    run(stride, 0, (fault, call) -> sharedTrial(store, fault, call, commitsBefore, shared));
    assertThat(shared).as("faults in trials with a shared record").isNotEmpty();
  }

  /** Returns false if the work ended before that call. */
  interface Trial {
    boolean run(Fault fault, int call) throws SQLException;
  }

  static void run(int stride, int offset, Trial trial) throws SQLException {
    int step = ALL ? 1 : stride;
    int trials = 0;
    for (Fault fault : Fault.values()) {
      int first = (fault.ordinal() * Math.max(1, step / Fault.values().length) + offset) % step;
      for (int call = first; trial.run(fault, call); call += step) {
        trials++;
      }
    }
    assertThat(trials).as("faults that struck").isPositive();
  }

  private static boolean sharedTrial(
      ObjectStore store, Fault fault, int call, int commitsBefore, Set<Fault> shared)
      throws SQLException {
    Workload.start().restore(store);
    FaultyStore faulty = new FaultyStore(store);
    List<String> answers;
    try (SharedCommits writers = new SharedCommits(faulty)) {
      answers = writers.run(first -> faulty.arm(fault, call, first));
    }
    Optional<String> hit = faulty.recover();
    String story = "%s at call %d (%s) gave %s".formatted(fault, call, hit.orElse("none"), answers);
    try (Client client = Mounts.connect(store)) {
      List<Integer> landed = SharedCommits.landed(client, commitsBefore);
      for (int writer = 0; writer < answers.size(); writer++) {
        String answer = answers.get(writer);
        if (!answer.isEmpty()) {
          assertThat(answer).as(story).isIn(states(fault));
        }
        if (!answer.equals("40003")) {
          assertThat(landed.contains(writer))
              .as("%s: row %d", story, writer)
              .isEqualTo(answer.isEmpty());
        }
      }
      if (SharedCommits.anyRecordIsShared(client)) {
        shared.add(fault);
      }
      List<String> found = Workload.contents(client);
      client.runAll(List.of("FLUSH CATALOG", "CHECK CATALOG"));
      assertThat(Workload.contents(store)).as("%s, flushed", story).isEqualTo(found);
    }
    return hit.isPresent();
  }

  private static boolean trial(ObjectStore store, Workload workload, Fault fault, int call)
      throws SQLException {
    workload.image().restore(store);
    FaultyStore faulty = new FaultyStore(store);
    workload.outcomes();
    try (Client client = Mounts.connect(faulty)) {
      faulty.arm(fault, call, Thread.currentThread());
      SQLException failure = attempt(workload, client);
      Optional<String> hit = faulty.recover();
      String story = "%s, %s at call %d (%s)".formatted(workload, fault, call, hit.orElse("none"));
      if (failure != null && !states(fault).contains(failure.getSQLState())) {
        throw new AssertionError(story + " gave " + failure.getSQLState(), failure);
      }
      try {
        verify(workload, store, client, failure, story);
      } catch (SQLException e) {
        throw new AssertionError(story + " gave " + failure + ", and then", e);
      }
      return hit.isPresent();
    }
  }

  static List<String> states(Fault fault) {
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
    if (workload == Workload.FLUSH) {
      // No row shows whether it was done.
      assertThat(client.run("FLUSH CATALOG")).as(story).containsExactly("true|Flushed 0 tables");
    }
    if (workload == Workload.VACUUM) {
      assertThat(Workload.tableFiles(store)).as(story).isEqualTo(outcomes.tableFiles());
    }
  }

  private static void carryOn(
      Workload workload, Client client, List<String> found, SQLException failure, String story)
      throws SQLException {
    Workload.Outcomes outcomes = workload.outcomes();
    if (workload == Workload.VACUUM || workload == Workload.VACUUM_OF_TAILS) {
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
