package dev.anabranch.jdbc.shell;

import dev.anabranch.storage.error.Progress;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Wraps the screen while statements run, and draws a progress bar whenever nothing has been printed
 * for a while.
 */
final class ProgressLine extends FilterWriter {
  private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(700);
  private static final long REDRAW_MILLIS = 100;
  private static final int BAR_CELLS = 24;

  private final PrintWriter screen;
  private final Progress progress;
  private final int screenWidth;
  private final long started = System.nanoTime();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private long lastOutput = started;
  private boolean atLineStart = true;
  private boolean closed;
  private int drawnWidth;

  ProgressLine(PrintWriter screen, Progress progress, int screenWidth) {
    super(screen);
    this.screen = screen;
    this.progress = progress;
    this.screenWidth = screenWidth;
    var unused = timer.scheduleWithFixedDelay(this::draw, 0, REDRAW_MILLIS, TimeUnit.MILLISECONDS);
  }

  static String describe(OptionalDouble fraction, long rows, double seconds) {
    String bar = "";
    if (fraction.isPresent()) {
      int done = (int) (fraction.getAsDouble() * BAR_CELLS);
      String cells = "#".repeat(done) + ".".repeat(BAR_CELLS - done);
      bar = String.format(Locale.ROOT, "[%s] %3d%%  ", cells, (int) (fraction.getAsDouble() * 100));
    }
    String read = rows == 0 ? "" : TerminalText.rows(rows) + "  ";
    return String.format(Locale.ROOT, "%s%s%.1f s  Ctrl-C cancels", bar, read, seconds);
  }

  double seconds() {
    return (System.nanoTime() - started) / 1e9;
  }

  private synchronized void draw() {
    if (!closed && atLineStart && System.nanoTime() - lastOutput > QUIET_NANOS) {
      String line = describe(progress.fraction(), progress.rows(), seconds());
      // A line that wraps could not be erased.
      line = line.substring(0, Math.min(line.length(), screenWidth - 1));
      screen.print("\r" + line + " ".repeat(Math.max(0, drawnWidth - line.length())));
      screen.flush();
      drawnWidth = Math.max(drawnWidth, line.length());
    }
  }

  private synchronized void erase() {
    if (drawnWidth > 0) {
      // The whole line, as the terminal echoes Ctrl-C after the bar.
      screen.print("\r" + " ".repeat(screenWidth - 1) + "\r");
      drawnWidth = 0;
    }
  }

  @Override
  public synchronized void write(String text, int offset, int length) {
    if (length > 0) {
      erase();
      screen.write(text, offset, length);
      atLineStart = text.charAt(offset + length - 1) == '\n';
      lastOutput = System.nanoTime();
    }
  }

  @Override
  public void write(char[] text, int offset, int length) {
    write(new String(text, offset, length), 0, length);
  }

  @Override
  public void write(int character) throws IOException {
    write(String.valueOf((char) character));
  }

  /** Takes the bar away, and leaves the screen open. */
  @Override
  public synchronized void close() {
    closed = true;
    timer.shutdown();
    erase();
    screen.print(atLineStart ? "" : System.lineSeparator());
    screen.flush();
  }
}
