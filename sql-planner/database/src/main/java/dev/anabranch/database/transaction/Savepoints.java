package dev.anabranch.database.transaction;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;

/** The savepoints of one transaction, oldest first. SQL finds them by name, and JDBC by id. */
final class Savepoints {
  private record Savepoint(int id, String name, Transaction.Mark mark) {}

  private final List<Savepoint> stack = new ArrayList<>();
  private int lastId;

  int add(String name, Transaction.Mark mark) {
    stack.add(new Savepoint(++lastId, name, mark));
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
  Transaction.Mark backTo(int id) {
    int index = indexOf(id);
    stack.subList(index + 1, stack.size()).clear();
    return stack.get(index).mark();
  }

  /** Forgets this savepoint and the later ones. */
  void release(int id) {
    stack.subList(indexOf(id), stack.size()).clear();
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
