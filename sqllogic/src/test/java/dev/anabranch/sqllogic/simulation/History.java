package dev.anabranch.sqllogic.simulation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** What the clients did and were told, in the order in which their calls ended. */
final class History {
  private final List<Call> calls = new ArrayList<>();
  private AssertionError failure;
  private long clock;

  synchronized long tick() {
    return ++clock;
  }

  synchronized void add(Call call) {
    calls.add(call);
  }

  synchronized void fail(AssertionError error) {
    failure = failure == null ? error : failure;
  }

  /** Throws what a client has found wrong by itself. */
  synchronized void requireNoFailure() {
    if (failure != null) {
      throw failure;
    }
  }

  synchronized List<Call> calls() {
    return calls.stream().sorted(Comparator.comparingLong(Call::ended)).toList();
  }
}
