package dev.anabranch.jdbc.shell;

import java.util.Locale;
import org.jline.utils.WCWidth;

/** Text as a terminal shows it. */
final class TerminalText {
  private TerminalText() {}

  /**
   * Escapes control characters other than line feeds, so that stored text cannot send commands to
   * the terminal.
   */
  static String visible(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c != '\n' && Character.isISOControl(c)) {
        shown.append(c == '\t' ? "\\t" : "\\x%02x".formatted((int) c));
      } else {
        shown.append(c);
      }
    }
    return shown.toString();
  }

  /** The cells that a visible line takes: two for a wide character, and none for an accent. */
  static int width(String line) {
    return line.codePoints().map(c -> c < 0x80 ? 1 : Math.max(0, WCWidth.wcwidth(c))).sum();
  }

  static String rows(long count) {
    return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? "row" : "rows");
  }
}
