package dev.anabranch.storage.object;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Windows cannot open a folder to sync it. It also refuses to touch a file for as long as a virus
 * scanner, an indexer or a reader holds it, so each call is tried for some seconds.
 */
final class WindowsDisk extends Disk {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(1);
  private static final int DOUBLINGS = 7;
  private static final int TRIES = 80;

  private interface Call<T> {
    T run() throws IOException;
  }

  private interface Step {
    void run() throws IOException;
  }

  private final Duration firstPause;

  WindowsDisk(Duration firstPause) {
    this.firstPause = firstPause;
  }

  /** Typed so that the verifier does not load this class on other systems. */
  static Disk create() {
    return new WindowsDisk(FIRST_PAUSE);
  }

  @Override
  boolean syncFolder(Path path) {
    return false;
  }

  @Override
  void reopenAndSync(Path file) throws IOException {
    retry(() -> super.reopenAndSync(file));
  }

  @Override
  byte[] read(Path file) throws IOException {
    return retryCall(() -> super.read(file));
  }

  @Override
  void link(Path name, Path existing) throws IOException {
    retry(() -> super.link(name, existing));
  }

  @Override
  void rename(Path from, Path to) throws IOException {
    retry(() -> super.rename(from, to));
  }

  @Override
  void delete(Path file) throws IOException {
    retry(() -> super.delete(file));
  }

  private void retry(Step step) throws IOException {
    retryCall(
        () -> {
          step.run();
          return true;
        });
  }

  private <T> T retryCall(Call<T> call) throws IOException {
    for (int tried = 1; ; tried++) {
      try {
        return call.run();
      } catch (FileSystemException e) {
        // A sharing violation has no class of its own, and its text is in the user's language.
        boolean mayBeHeld =
            e instanceof AccessDeniedException || e.getClass() == FileSystemException.class;
        if (!mayBeHeld || tried == TRIES) {
          throw e;
        }
        LockSupport.parkNanos(firstPause.toNanos() << Math.min(tried - 1, DOUBLINGS));
      }
    }
  }
}
