package dev.anabranch.storage.monitor;

import java.lang.System.Logger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The driver's loggers. All write at {@code DEBUG}, which no logging framework prints unasked, and
 * none is looked up before its first event. A message holds no SQL, row value or secret.
 */
public final class EventLog {
  public static final EventLog COMMITS = new EventLog("dev.anabranch.commit");
  public static final EventLog RETRIES = new EventLog("dev.anabranch.retry");
  public static final EventLog SPILLS = new EventLog("dev.anabranch.spill");

  private final String name;
  private volatile @Nullable Logger logger;

  private EventLog(String name) {
    this.name = name;
  }

  public void log(Supplier<String> message) {
    try {
      Logger known = logger;
      if (known == null) {
        known = System.getLogger(name);
        logger = known;
      }
      known.log(Logger.Level.DEBUG, message);
    } catch (RuntimeException ignored) {
      // The application's handler has failed. A commit that has landed must not seem to.
    }
  }
}
