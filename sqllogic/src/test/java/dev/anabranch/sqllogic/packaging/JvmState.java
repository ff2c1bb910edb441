package dev.anabranch.sqllogic.packaging;

import java.net.ProxySelector;
import java.security.Security;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.logging.Logger;

/** What a driver must leave as it found it. */
record JvmState(List<Object> settings, Map<Object, Object> properties, Set<Thread> threads) {
  /** The JDK shares these among all callers, and ends them by itself. */
  private static final String JDK_THREADS =
      "Keep-Alive-Timer|ForkJoinPool.commonPool-.*|process reaper";

  /** Hadoop's client keeps these daemons for the whole JVM, and has no way to end them. */
  private static final String HADOOP_THREADS = "org.apache.hadoop.*|LeaseRenewer:.*";

  private static final long ENDING_MILLIS = 500;

  static JvmState now() {
    Logger root = Logger.getLogger("");
    return new JvmState(
        Arrays.asList(
            Locale.getDefault(),
            TimeZone.getDefault(),
            System.out,
            System.err,
            ProxySelector.getDefault(),
            Thread.getDefaultUncaughtExceptionHandler(),
            Thread.currentThread().getContextClassLoader(),
            List.of(Security.getProviders()),
            root.getLevel(),
            List.of(root.getHandlers())),
        Map.copyOf(System.getProperties()),
        Thread.getAllStackTraces().keySet());
  }

  void checkUnchanged() throws InterruptedException {
    JvmState later = now();
    Checks.same(later.settings, settings);
    Checks.same(
        later.properties.entrySet().stream()
            .filter(property -> !properties.entrySet().contains(property))
            .toList(),
        List.of());
    List<Thread> started =
        later.threads.stream()
            .filter(thread -> !threads.contains(thread) && !thread.getName().matches(JDK_THREADS))
            .filter(thread -> !(thread.isDaemon() && thread.getName().matches(HADOOP_THREADS)))
            .toList();
    for (Thread thread : started) {
      thread.join(ENDING_MILLIS);
    }
    Checks.same(started.stream().filter(Thread::isAlive).toList(), List.of());
  }
}
