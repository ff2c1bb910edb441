package dev.anabranch.sqllogic.simulation;

import dev.anabranch.sqllogic.simulation.Change.Verb;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Draws the steps of one seed. They do not depend on the schedule. */
final class Script {
  /** More rows than a statement may add to a tail. */
  private static final int LARGE = 2100;

  private final SplittableRandom random;
  private final boolean vacuums;
  private final boolean large;
  private final List<Change> inserts = new ArrayList<>();
  private final List<String> tags = new ArrayList<>();
  private long nextId = Table.HOT_ROWS;

  Script(SplittableRandom random) {
    this.random = random;
    this.vacuums = random.nextBoolean();
    this.large = random.nextInt(4) == 0;
  }

  Step next() {
    int roll = random.nextInt(100);
    String side = random.nextInt(5) == 0 ? "b2" : "b1";
    String branch = random.nextInt(3) == 0 ? side : "main";
    if (roll < 44) {
      return new Steps.Write(branch, change());
    } else if (roll < 62) {
      return transaction(branch);
    } else if (roll < 70) {
      return new Steps.Read(tags.isEmpty() || random.nextBoolean() ? branch : among(tags));
    } else if (roll < 80) {
      return new Steps.Merge(side);
    } else if (roll < 84) {
      return new Steps.Create("BRANCH", random.nextInt(4) == 0 ? "b1" : "b2", "main");
    } else if (roll < 86) {
      return new Steps.Drop(side);
    } else if (roll < 89) {
      tags.add("tag" + tags.size());
      return new Steps.Create("TAG", tags.get(tags.size() - 1), branch);
    } else if (roll < 92) {
      return new Steps.Optimize(branch, among(List.of(Table.values())));
    } else if (vacuums && roll < 97) {
      return Steps.Maintain.VACUUM;
    }
    return new Steps.Maintain("FLUSH CATALOG" + (random.nextBoolean() ? "" : " AT BRANCH main"));
  }

  private Step transaction(String branch) {
    List<Change> changes = new ArrayList<>();
    for (int count = 1 + random.nextInt(3); count > 0; count--) {
      changes.add(random.nextInt(4) == 0 ? insert(Table.NUMBERED, 1) : change());
    }
    List<Transaction.Manner> manners = List.of(Transaction.Manner.values());
    return new Transaction(branch, changes, random.nextBoolean() ? manners.get(0) : among(manners));
  }

  private Change change() {
    Table table = random.nextInt(3) == 0 ? Table.KEYLESS : Table.KEYED;
    int roll = random.nextInt(100);
    Verb verb = random.nextInt(4) == 0 ? Verb.DELETE : Verb.UPDATE;
    if (roll < 35) {
      int size = large && random.nextInt(3) == 0 ? LARGE : random.nextBoolean() ? 1 : 3;
      inserts.add(insert(table, size));
      return inserts.get(inserts.size() - 1);
    } else if (roll < 65 && !inserts.isEmpty()) {
      Change earlier = among(inserts);
      long last = random.nextBoolean() ? earlier.last() : earlier.first();
      return new Change(verb, earlier.first(), last, amount());
    } else if (roll < 72) {
      // The last hot row starts out absent, so that clients race to insert it.
      long id = Table.HOT_ROWS - 1L - random.nextInt(4) / 3;
      return new Change(Verb.INSERT, id, id, amount());
    }
    long id = table.firstId() + random.nextInt(Table.HOT_ROWS);
    return new Change(verb, id, id, amount());
  }

  private Change insert(Table table, int size) {
    long first = table.firstId() + nextId;
    nextId += size;
    return new Change(Verb.INSERT, first, first + size - 1, amount());
  }

  private long amount() {
    return random.nextLong(1, 100_000);
  }

  private <T> T among(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
