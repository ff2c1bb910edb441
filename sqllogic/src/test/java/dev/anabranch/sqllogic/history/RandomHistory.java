package dev.anabranch.sqllogic.history;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Supplier;

/** A history as a seed for its start and one for each step. Each URL is of an empty warehouse. */
record RandomHistory(long start, List<Long> steps, Supplier<String> urls, Flushes flushes) {
  private static final int STEPS = 14;

  /** The statements up to a difference between the product and the model, and that difference. */
  record Failure(List<String> script, Throwable cause) {
    @Override
    public String toString() {
      return String.join("\n", script) + "\n" + cause;
    }
  }

  static RandomHistory of(long seed) {
    return of(seed, () -> "jdbc:anabranch:mem:" + UUID.randomUUID() + "?threads=1");
  }

  static RandomHistory of(long seed, Supplier<String> urls) {
    SplittableRandom random = new SplittableRandom(seed);
    return new RandomHistory(
        random.nextLong(), random.longs(STEPS).boxed().toList(), urls, Flushes.NEVER);
  }

  RandomHistory with(Flushes other) {
    return new RandomHistory(start, steps, urls, other);
  }

  Optional<Failure> run(Map<String, Integer> tally) {
    return run(tally, new ArrayList<>());
  }

  /** Adds to {@code answers} all that the product has said. */
  Optional<Failure> run(Map<String, Integer> tally, List<String> answers) {
    List<String> script = new ArrayList<>();
    try (Database database = new Database(urls.get(), flushes, script, answers)) {
      World world = new World(database, tally);
      SchemaSteps schema = new SchemaSteps(world);
      begin(world, schema);
      for (long seed : steps) {
        step(world, schema, new Dice(seed));
      }
      world.checkEveryBranch();
      return Optional.empty();
    } catch (SQLException | AssertionError e) {
      return Optional.of(new Failure(script, e));
    }
  }

  /** Leaves out steps for as long as the history still fails. */
  Failure shrink(Failure failure) {
    for (int i = steps.size() - 1; i >= 0; i--) {
      List<Long> fewer = new ArrayList<>(steps);
      fewer.remove(i);
      RandomHistory shorter = new RandomHistory(start, fewer, urls, flushes);
      Optional<Failure> again = shorter.run(new HashMap<>());
      if (again.isPresent() && again.get().cause().getClass() == failure.cause().getClass()) {
        return shorter.shrink(again.get());
      }
    }
    return failure;
  }

  private void begin(World world, SchemaSteps schema) throws SQLException {
    Dice dice = new Dice(start);
    do {
      Table table = schema.createTable(dice, "main");
      if (table != null) {
        new RowSteps(world, dice, "main", table).insert(5);
      }
    } while (dice.oneIn(4));
    new VersionSteps(world, dice, "main").createBranch();
  }

  private static void step(World world, SchemaSteps schema, Dice dice) throws SQLException {
    int roll = dice.below(100);
    String branch = dice.among(world.branches.keySet());
    Map<Integer, Table> tables = world.branches.get(branch).tables;
    VersionSteps versions = new VersionSteps(world, dice, branch);
    if (dice.oneIn(14)) {
      world.vacuum();
    }
    if (roll < 4) {
      versions.createBranch();
    } else if (roll < 5) {
      versions.dropBranch();
    } else if (roll < 24) {
      versions.merge();
    } else if (roll < 35) {
      versions.pickOrRevert(roll < 30);
    } else if (tables.isEmpty()) {
      schema.createTable(dice, branch);
    } else if (roll < 37) {
      int seed = dice.below(Integer.MAX_VALUE);
      for (String each : List.copyOf(world.branches.keySet())) {
        Table table = schema.createTable(new Dice(seed), each);
        if (table != null) {
          new RowSteps(world, dice, each, table).insert(2);
        }
      }
    } else if (roll < 41) {
      schema.optimize(branch, dice.among(tables.values()));
    } else if (roll < 54) {
      schema.any(dice, branch, dice.among(tables.values()));
    } else if (roll < 64) {
      loadOnTwoBranches(world, dice, branch, dice.among(tables.values()).id());
    } else {
      new RowSteps(world, dice, branch, dice.among(tables.values())).any();
    }
  }

  /** The same choices give the same statements, unless the two tables differ. */
  private static void loadOnTwoBranches(World world, Dice dice, String first, int table)
      throws SQLException {
    int seed = dice.below(Integer.MAX_VALUE);
    List<String> others = new ArrayList<>(world.branches.keySet());
    others.remove(first);
    for (String branch : others.isEmpty() ? List.of(first) : List.of(first, dice.among(others))) {
      Table there = world.branches.get(branch).tables.get(table);
      if (there != null) {
        new RowSteps(world, new Dice(seed), branch, there).load();
      }
    }
  }
}
