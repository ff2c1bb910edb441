package dev.anabranch.database.transaction;

import dev.anabranch.database.setting.SessionSettings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The savepoints of one transaction, oldest first. SQL finds them by name, and JDBC by id. */
final class Savepoints {
  record Savepoint(int id, String name, Transaction.Mark mark, SessionSettings.State settings) {}

  private final List<Savepoint> stack = new ArrayList<>();
  private int lastId;

  int add(String name, Transaction.Mark mark, SessionSettings.State settings) {
    stack.add(new Savepoint(++lastId, name, mark, settings));
    return lastId;
  }

  /** The id of the newest savepoint of this name. */
  int named(String name) {
    return stack.stream()
        .filter(savepoint -> Names.same(savepoint.name(), name))
        .mapToInt(Savepoint::id)
        .max()
        .orElseThrow(
            () ->
                SqlState.INVALID_SAVEPOINT.error(
                    "This transaction has no savepoint named '%s'.", name));
  }

  /** Forgets the later savepoints, and keeps this one. */
  Savepoint backTo(int id) {
    int index = indexOf(id);
    stack.subList(index + 1, stack.size()).clear();
    return stack.get(index);
  }

  /** Forgets this savepoint and the later ones. */
  void release(int id) {
    stack.subList(indexOf(id), stack.size()).clear();
  }

  Optional<Savepoint> newest() {
    return stack.isEmpty() ? Optional.empty() : Optional.of(stack.get(stack.size() - 1));
  }

  void clear() {
    stack.clear();
  }

  private int indexOf(int id) {
    for (int index = stack.size() - 1; index >= 0; index--) {
      if (stack.get(index).id() == id) {
        return index;
      }
    }
    throw SqlState.INVALID_SAVEPOINT.error(
        "The savepoint is gone: it was released or rolled back, or its transaction has ended.");
  }
}
