package dev.anabranch.sqllogic.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.ObjectStore;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;

/** A store that holds a chosen write until a rival has done its work, so a race has one outcome. */
final class PausingStore extends ForwardingStore {
  /** The key of a log record. */
  static final String RECORD = "log/\\d.*";

  static final String DATA_FILE = "tables/.*/data/.*";
  static final String METADATA_FILE = "tables/.*\\.metadata\\.json";

  interface Rival {
    void run() throws Exception;
  }

  private record Pause(String keys, Rival rival) {}

  private final Deque<Pause> pauses = new ArrayDeque<>();
  private boolean paused;

  PausingStore(ObjectStore target) {
    super(target);
  }

  /**
   * The rival runs on another thread, before the next write of such a key, and after the earlier
   * rivals. If it has to wait for the writer that is held, that write fails.
   */
  synchronized void before(String keys, Rival rival) {
    pauses.add(new Pause(keys, rival));
  }

  /** Forgets the rivals that have not run. */
  synchronized void clear() {
    pauses.clear();
  }

  /** How many rivals have yet to run. */
  synchronized int waiting() {
    return pauses.size();
  }

  private void pass(String key) {
    Pause pause;
    synchronized (this) {
      if (paused || pauses.isEmpty() || !key.matches(pauses.getFirst().keys())) {
        return;
      }
      pause = pauses.removeFirst();
      paused = true;
    }
    FutureTask<Boolean> task =
        new FutureTask<>(
            () -> {
              pause.rival().run();
              return true;
            });
    new Thread(task).start();
    try {
      task.get(60, SECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      throw new AssertionError("The rival did not finish before the write of " + key, e);
    } finally {
      synchronized (this) {
        paused = false;
      }
    }
  }

  @Override
  public OutputStream create(String key) {
    pass(key);
    return super.create(key);
  }

  @Override
  public void put(String key, byte[] content) {
    pass(key);
    super.put(key, content);
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    // A record that moves no ref is a flush's, which may come at any time.
    if (!key.matches(RECORD) || new String(content, UTF_8).contains("\"ref/")) {
      pass(key);
    }
    return super.createIfAbsent(key, content);
  }
}
