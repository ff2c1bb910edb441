package dev.anabranch.storage.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Loads and verifies the classes that first statements need, on spare cores, while the caller's
 * thread connects. It initializes none, so it runs none of their code and cannot deadlock with the
 * caller. Only the packaged jars have the lists, which the build records from a rehearsal.
 */
public final class ClassPreloader implements AutoCloseable {
  /** More threads would mostly wait for each other's locks in the class loader. */
  private static final int MAX_THREADS = 3;

  /** The caller has one, and the JIT another. A thread that competes with them slows the start. */
  private static final int BUSY_CORES = 2;

  /** An order to load in. Each is gone through once in a class loader's life. */
  public static final class Order {
    /** A warehouse in memory begins empty, so it is written before it is read. */
    public static final Order MEMORY = new Order("/META-INF/anabranch/memory.classes");

    public static final Order STORED = new Order("/META-INF/anabranch/stored.classes");

    private final String resource;
    private @Nullable Iterator<String> lines;
    private volatile boolean finished;

    private Order(String resource) {
      this.resource = resource;
    }

    private synchronized @Nullable String next() throws IOException {
      if (lines == null) {
        try (InputStream list = ClassPreloader.class.getResourceAsStream(resource)) {
          lines =
              list == null
                  ? Collections.emptyIterator()
                  : new String(list.readAllBytes(), UTF_8).lines().iterator();
        }
      }
      if (lines.hasNext()) {
        return lines.next();
      }
      lines = Collections.emptyIterator();
      finished = true;
      return null;
    }
  }

  private final Set<Order> started = new HashSet<>();
  private final List<Thread> threads = new ArrayList<>();
  private volatile boolean closed;

  /** Goes on from where an earlier preloader was closed. With no spare core it does nothing. */
  public synchronized void start(Order order) {
    if (order.finished || !started.add(order)) {
      return;
    }
    int count = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors() - BUSY_CORES);
    for (int i = 0; i < count; i++) {
      Thread thread = DaemonThreads.create("anabranch-preloader", () -> work(order));
      threads.add(thread);
      thread.start();
    }
  }

  private void work(Order order) {
    try {
      String line;
      while (!closed && (line = order.next()) != null) {
        load(line);
      }
    } catch (IOException | RuntimeException | VirtualMachineError e) {
      // The jar was closed, or memory is short. Whoever needs a class loads it, or gets the error.
      order.finished = true;
    }
  }

  /**
   * A line is a class's name, after {@code +} if it is to be verified, and else after {@code -}.
   */
  private static void load(String line) {
    try {
      Class<?> type =
          Class.forName(line.substring(1), false, ClassPreloader.class.getClassLoader());
      if (line.startsWith("+")) {
        // Reflection makes the JVM verify the class, which is as much work as loading it.
        Field[] unused = type.getFields();
      }
    } catch (ClassNotFoundException | LinkageError ignored) {
      // The list has classes of the JDK that built the jar, and this may be another.
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    DaemonThreads.join(threads);
  }
}
