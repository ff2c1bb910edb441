package dev.anabranch.storage.text;

/** Finds where a format's text can be cut between records, far more quickly than by parsing it. */
interface Boundaries {
  /** Cuts at any line end. */
  Boundaries LINES =
      (chars, length, ended) -> {
        int end = length;
        while (!ended && end > 0 && !endsLine(chars, length, end - 1)) {
          end--;
        }
        return Cut.at(end, chars, length);
      };

  /**
   * A place between records.
   *
   * @param end where a record ends, or 0 if none is known to
   * @param lines how many lines end before it
   * @param empty whether the records before it are padding, unless others follow
   */
  record Cut(int end, int lines, boolean empty) {
    static Cut at(int end, char[] chars, int length) {
      int lines = 0;
      for (int at = 0; at < end; at++) {
        lines += chars[at] <= '\r' && endsLine(chars, length, at) ? 1 : 0;
      }
      return new Cut(end, lines, false);
    }
  }

  /**
   * Finds a record boundary near the end of a text that starts with a record. {@code ended} means
   * that no more text follows.
   */
  Cut cut(char[] chars, int length, boolean ended);

  /** A carriage return at the very end may yet be followed by its line feed. */
  static boolean endsLine(char[] chars, int length, int at) {
    return chars[at] == '\n' || (chars[at] == '\r' && at + 1 < length && chars[at + 1] != '\n');
  }
}
