package dev.anabranch.sqllogic.simulation;

import static dev.anabranch.sqllogic.simulation.Step.require;

import dev.anabranch.sqllogic.simulation.Step.Landing;
import dev.anabranch.sqllogic.simulation.Step.Move;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Holds a history to the manual. The reflog gives only the order of the changes, and the model
 * works out what each commit must hold. State 0 is the start, and state N follows the Nth move.
 *
 * <p>Each call must be explained by its window of states. That begins with the newest state that
 * any call had seen or made before this one began, and ends before the first move of a call that
 * began after this one ended.
 */
final class Model {
  private final List<Call> calls;
  private final List<Map<String, Commit>> states = new ArrayList<>();

  /** The state that each call made, of those that moved a ref. */
  private final Map<Call, Integer> made = new HashMap<>();

  /** The oldest state that each call can have seen last. */
  private final Map<Call, Integer> seen = new HashMap<>();

  /** Fails if the history breaks a rule. */
  Model(Map<String, Commit> start, List<Call> calls, List<Move> moves) {
    this.calls = calls;
    states.add(start);
    List<Call> movers = match(moves);
    for (int index = 0; index < moves.size(); index++) {
      Move move = moves.get(index);
      Call mover = movers.get(index);
      checking(mover, () -> replay(move, mover));
    }
    for (Call call : calls) {
      checking(call, () -> explain(call));
    }
    Set<Long> identities = new HashSet<>();
    for (Call call : calls) {
      if (call.step() instanceof Transaction transaction) {
        transaction
            .identities()
            .forEach(n -> require(identities.add(n), n + " was generated twice"));
      }
    }
  }

  private static void checking(Call call, Runnable check) {
    try {
      check.run();
    } catch (AssertionError e) {
      throw new AssertionError(e.getMessage() + ": " + call, call.failure());
    }
  }

  /**
   * An author's moves are its acknowledged changes in order, and perhaps its last, doubtful one.
   */
  private List<Call> match(List<Move> moves) {
    List<Call> unmatched = new ArrayList<>(calls);
    unmatched.removeIf(call -> call.landing() == Landing.NEVER);
    List<Call> movers = new ArrayList<>();
    for (Move move : moves) {
      Call mover =
          unmatched.stream()
              .filter(call -> call.author().equals(move.author()))
              .findFirst()
              .filter(call -> call.step().ref().equals(move.ref()))
              .orElseThrow(() -> new AssertionError("Refused, or applied twice: " + move));
      unmatched.remove(mover);
      movers.add(mover);
      made.put(mover, movers.size());
      if (mover.failure() == null) {
        seen.put(mover, movers.size());
      }
    }
    for (Call call : unmatched) {
      require(call.landing() == Landing.MAYBE, "Acknowledged, and lost: " + call);
    }
    return movers;
  }

  private void replay(Move move, Call mover) {
    Map<String, Commit> refs = new HashMap<>(last());
    require(Objects.equals(move.from(), hashOf(refs.get(move.ref()))), "The ref was elsewhere");
    Commit head = mover.step().replay(move, window(mover, states.size() - 1));
    require(Objects.equals(move.to(), hashOf(head)), "The ref went elsewhere");
    refs.compute(move.ref(), (ref, old) -> head);
    states.add(refs);
  }

  private static String hashOf(Commit commit) {
    return commit == null ? null : commit.hash;
  }

  private void explain(Call call) {
    if (call.failure() != null) {
      require(mayFail(call), "Nothing explains the failure");
    } else if (made.containsKey(call)) {
      // The reads before it have by now narrowed its window.
      require(oldest(call) < made.get(call), "It was seen before it began");
    } else {
      int state = oldest(call);
      while (state <= newest(call) && !call.step().fits(window(call, state))) {
        state++;
      }
      require(state <= newest(call), "No state of that time gives this answer");
      seen.put(call, state);
    }
  }

  private boolean mayFail(Call call) {
    String state = call.failure().getSQLState();
    if (call.faulted() && (state.equals("58030") || state.equals("40003"))) {
      return true;
    }
    // A vacuum that retains nothing may take the files of work that is under way.
    boolean vacuumed = state.equals("40001") || state.equals("VC003") || state.startsWith("58");
    return (vacuumed && !call.step().equals(Steps.Maintain.VACUUM) && overlapsVacuum(call))
        || call.step().mayFail(state, window(call, newest(call)));
  }

  private boolean overlapsVacuum(Call call) {
    return vacuums().stream()
        .anyMatch(
            vacuum ->
                vacuum.began() < call.ended()
                    && (vacuum.isInDoubt() || vacuum.ended() > call.began()));
  }

  private List<Call> vacuums() {
    return calls.stream().filter(call -> call.step().equals(Steps.Maintain.VACUUM)).toList();
  }

  private Window window(Call call, int newest) {
    require(oldest(call) <= newest, "It precedes a change that had ended before it began");
    return new Window(List.copyOf(states.subList(oldest(call), newest + 1)));
  }

  private int oldest(Call call) {
    return calls.stream()
        .filter(other -> other.ended() < call.began())
        .mapToInt(other -> seen.getOrDefault(other, 0))
        .max()
        .orElse(0);
  }

  private int newest(Call call) {
    return calls.stream()
        .filter(other -> other.began() > call.ended() && made.containsKey(other))
        .mapToInt(other -> made.get(other) - 1)
        .min()
        .orElse(states.size() - 1);
  }

  Map<String, Commit> last() {
    return states.get(states.size() - 1);
  }

  boolean landed(Call call) {
    return made.containsKey(call);
  }

  List<Commit> commits() {
    return states.stream().flatMap(refs -> refs.values().stream()).distinct().toList();
  }

  /** Only a commit that was no ref's head at the end of some vacuum. */
  boolean mayHaveExpired(Commit commit) {
    return vacuums().stream()
        .map(vacuum -> vacuum.isInDoubt() ? last() : states.get(newest(vacuum)))
        .anyMatch(refs -> !refs.containsValue(commit) && isOlder(commit, refs));
  }

  private boolean isOlder(Commit commit, Map<String, Commit> refs) {
    return states.subList(0, states.lastIndexOf(refs)).stream()
        .anyMatch(earlier -> earlier.containsValue(commit));
  }
}
