package dev.anabranch.sqllogic.latency;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The requests that a store has had. */
public final class Traffic {
  /**
   * A request.
   *
   * @param verb as in HTTP, or {@code LIST}
   * @param round one more than the latest round that had ended when it began: requests that overlap
   *     share a round, and the rounds are what a caller waits for
   * @param inFlight the requests on their way as it began, itself included
   */
  public record Request(String verb, String key, int round, int inFlight) {}

  private final List<Request> requests = new ArrayList<>();
  private int endedRound;
  private int inFlight;
  private volatile long delayNanos;

  void delayEach(int millis) {
    delayNanos = millis * 1_000_000L;
  }

  /** Notes a request, and holds it up. */
  void pass(String verb, String key) {
    Request request;
    synchronized (this) {
      request = new Request(verb, key, endedRound + 1, ++inFlight);
      requests.add(request);
    }
    long end = System.nanoTime() + delayNanos;
    while (System.nanoTime() < end) {
      LockSupport.parkNanos(end - System.nanoTime());
    }
    synchronized (this) {
      inFlight--;
      endedRound = Math.max(endedRound, request.round());
    }
  }

  /** The requests since the last call. */
  public synchronized List<Request> take() {
    List<Request> taken = List.copyOf(requests);
    requests.clear();
    endedRound = 0;
    return taken;
  }

  static int rounds(List<Request> requests) {
    return (int) requests.stream().mapToInt(Request::round).distinct().count();
  }

  static List<Request> endingIn(String suffix, List<Request> requests) {
    return requests.stream().filter(request -> request.key().endsWith(suffix)).toList();
  }
}
