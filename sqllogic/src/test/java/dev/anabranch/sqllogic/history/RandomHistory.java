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
record RandomHistory(
    long start, List<Long> steps, Supplier<String> urls, Flushes flushes, Setting setting) {
  private static final int STEPS = 14;
  private static final int SHARED_STEPS = 24;
  private static final boolean SHRINKS = !Boolean.getBoolean("histories.whole");

  /** What a history begins with. */
  enum Setting {
    ONE_WAREHOUSE,
    THREE_WAREHOUSES,
    /** And a table with an identity, whose values differ from run to run. */
    THREE_WITH_IDENTITY
  }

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
    return of(seed, urls, Setting.ONE_WAREHOUSE);
  }

  static RandomHistory of(long seed, Supplier<String> urls, Setting setting) {
    SplittableRandom random = new SplittableRandom(seed);
    int steps = setting == Setting.ONE_WAREHOUSE ? STEPS : SHARED_STEPS;
    return new RandomHistory(
        random.nextLong(), random.longs(steps).boxed().toList(), urls, Flushes.NEVER, setting);
  }

  RandomHistory with(Flushes other) {
    return new RandomHistory(start, steps, urls, other, setting);
  }

  Optional<Failure> run(Map<String, Integer> tally) {
    return run(tally, new ArrayList<>());
  }

  /** Adds to {@code answers} all that the product has said. */
  Optional<Failure> run(Map<String, Integer> tally, List<String> answers) {
    List<String> script = new ArrayList<>();
    Past past = new Past(tally);
    boolean alone = setting == Setting.ONE_WAREHOUSE;
    try (Database first = open(0, "", script, answers);
        Database second = alone ? null : open(1, "x", script, answers);
        Database third = alone ? null : open(2, "y", script, answers)) {
      List<World> worlds = new ArrayList<>(List.of(new World(first, past)));
      Dice dice = new Dice(start);
      begin(worlds.get(0), dice);
      if (!alone) {
        worlds.add(new World(second, past));
        worlds.add(new World(third, past));
        connect(worlds, dice);
      }
      for (long seed : steps) {
        if (alone) {
          step(worlds.get(0), new Dice(seed));
        } else {
          step(worlds, new Dice(seed));
        }
      }
      for (World world : worlds) {
        world.checkEveryBranch();
      }
      return Optional.empty();
    } catch (SQLException | AssertionError e) {
      return Optional.of(new Failure(script, e));
    }
  }

  /** Leaves out steps for as long as the history still fails. */
  Failure shrink(Failure failure) {
    for (int i = SHRINKS ? steps.size() - 1 : -1; i >= 0; i--) {
      List<Long> fewer = new ArrayList<>(steps);
      fewer.remove(i);
      RandomHistory shorter = new RandomHistory(start, fewer, urls, flushes, setting);
      Optional<Failure> again = shorter.run(new HashMap<>());
      if (again.isPresent() && again.get().cause().getClass() == failure.cause().getClass()) {
        return shorter.shrink(again.get());
      }
    }
    return failure;
  }

  private Database open(int number, String name, List<String> script, List<String> answers)
      throws SQLException {
    return new Database(urls.get(), name, flushes.inWarehouse(number), script, answers);
  }

  private void begin(World world, Dice dice) throws SQLException {
    SchemaSteps schema = new SchemaSteps(world);
    if (setting == Setting.THREE_WITH_IDENTITY) {
      new RowSteps(world, dice, "main", schema.createNumbered("main")).draw();
    }
    do {
      Table table = schema.createTable(dice, "main");
      if (table != null) {
        new RowSteps(world, dice, "main", table).insert(5);
      }
    } while (dice.oneIn(4));
    new VersionSteps(world, dice, "main").createBranch();
  }

  /** The later warehouses clone earlier ones, and each then has both others as remotes. */
  private static void connect(List<World> worlds, Dice dice) throws SQLException {
    RemoteSteps.cloneOf(worlds.get(0), worlds.get(1), 0);
    World source = worlds.get(dice.below(2));
    for (int writes = dice.below(4); writes > 0; writes--) {
      step(source, new Dice(dice.below(Integer.MAX_VALUE)));
    }
    RemoteSteps.cloneOf(source, worlds.get(2), dice.oneIn(3) ? 1 + dice.below(2) : 0);
    for (World world : worlds) {
      for (World other : worlds) {
        if (other != world && !world.remotes.containsValue(other)) {
          String name = "w" + worlds.indexOf(other);
          world.database.execute(
              "CREATE REMOTE %s '%s'".formatted(name, other.database.location()));
          world.remotes.put(name, other);
        }
      }
    }
  }

  private static void step(List<World> worlds, Dice dice) throws SQLException {
    World world = dice.among(worlds);
    RemoteSteps remote = new RemoteSteps(world, dice, dice.among(world.remotes.keySet()));
    int roll = dice.below(100);
    if (roll < 32) {
      remote.any();
    } else if (roll < 36) {
      remote.race();
    } else if (roll < 60) {
      writeInTwoWarehouses(List.of(world, world.remotes.get(remote.remote())), dice);
    } else {
      step(world, dice);
    }
  }

  /** Like steps on both sides, which makes them meet in the same rows and columns. */
  private static void writeInTwoWarehouses(List<World> both, Dice dice) throws SQLException {
    int seed = dice.below(Integer.MAX_VALUE);
    boolean alters = dice.oneIn(5);
    int which = dice.below(Integer.MAX_VALUE);
    for (World world : both) {
      List<Table> tables = List.copyOf(world.branches.get("main").tables.values());
      Dice own = new Dice(dice.oneIn(4) ? dice.below(Integer.MAX_VALUE) : seed);
      if (!tables.isEmpty() && alters) {
        new SchemaSteps(world).any(own, "main", tables.get(which % tables.size()));
      } else if (!tables.isEmpty()) {
        new RowSteps(world, own, "main", tables.get(which % tables.size())).any();
      }
    }
  }

  private static void step(World world, Dice dice) throws SQLException {
    SchemaSteps schema = new SchemaSteps(world);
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
