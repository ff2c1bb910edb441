package dev.anabranch.sqllogic.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Starts a new process for its clients whenever the last one has crashed. */
final class Host implements AutoCloseable {
  private final SimulatedProcess.Environment environment;
  private final SplittableRandom random;
  private final List<SimulatedProcess> lives = new ArrayList<>();

  Host(SimulatedProcess.Environment environment, SplittableRandom random) {
    this.environment = environment;
    this.random = random;
  }

  synchronized SimulatedProcess process() {
    if (lives.isEmpty() || lives.get(lives.size() - 1).hasCrashed()) {
      lives.add(new SimulatedProcess(environment, random));
    }
    return lives.get(lives.size() - 1);
  }

  @Override
  public synchronized void close() {
    lives.forEach(SimulatedProcess::unmount);
  }
}
