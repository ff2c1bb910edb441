package dev.anabranch.jdbc.shell;

import java.io.PrintWriter;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** What the commands that listen on a port share. */
final class Serving {
  static final String PORT_DESCRIPTION =
      "The port, or 0 for any free one. The default is ${DEFAULT-VALUE}.";

  /** Reads a port's number. */
  static final class Port implements ITypeConverter<Integer> {
    private static final int HIGHEST = 65_535;

    @Override
    public Integer convert(String text) {
      if (!text.matches("[0-9]{1,5}") || Integer.parseInt(text) > HIGHEST) {
        throw new TypeConversionException("a port is a number from 0 to " + HIGHEST);
      }
      return Integer.parseInt(text);
    }
  }

  private Serving() {}

  static void untilStopped(String announcement, PrintWriter out) {
    out.println(announcement);
    out.println("Ctrl-C stops it.");
    out.flush();
    try {
      Thread.currentThread().join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
