package dev.anabranch.sqllogic.simulation;

import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The states of the refs that a step can have seen, oldest first. */
record Window(List<Map<String, Commit>> states) {
  List<Commit> heads(String ref) {
    return states.stream().map(refs -> refs.get(ref)).filter(Objects::nonNull).distinct().toList();
  }

  boolean lacks(String ref) {
    return states.stream().anyMatch(refs -> !refs.containsKey(ref));
  }

  /** The ref's last head, which a step that landed has moved. */
  Commit parent(String ref) {
    return states.get(states.size() - 1).get(ref);
  }
}
