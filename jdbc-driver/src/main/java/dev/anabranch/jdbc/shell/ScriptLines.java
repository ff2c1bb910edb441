package dev.anabranch.jdbc.shell;

import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** A script's lines. Only a line feed ends one, since a carriage return may be part of a string. */
final class ScriptLines {
  private final Reader script;
  private final char[] buffer = new char[1 << 16];
  private int position;
  private int size;
  private int number;

  ScriptLines(Reader script) {
    this.script = script;
  }

  /** With its line end; null after the last. */
  @Nullable String next() throws IOException {
    StringBuilder line = new StringBuilder();
    for (char next = 0; next != '\n'; line.append(next)) {
      if (position >= size) {
        position = 0;
        size = script.read(buffer);
        if (size < 0) {
          break;
        }
      }
      next = buffer[position++];
    }
    if (line.isEmpty()) {
      return null;
    }
    number++;
    return line.toString();
  }

  static String withoutEnd(String line) {
    return line.substring(
        0, line.length() - (line.endsWith("\r\n") ? 2 : line.endsWith("\n") ? 1 : 0));
  }

  int number() {
    return number;
  }
}
