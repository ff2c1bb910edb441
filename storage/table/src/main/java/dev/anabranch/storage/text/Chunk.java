package dev.anabranch.storage.text;

/**
 * Whole records of a file: the first {@code length} of {@code chars}, which nobody may change.
 *
 * @param padding whether they are the first of the empty rows that end the file
 */
public record Chunk(char[] chars, int length, long firstLine, boolean padding) {
  static Chunk of(String text) {
    return new Chunk(text.toCharArray(), text.length(), 1, false);
  }
}
