package dev.anabranch.storage.text;

import java.io.CharArrayReader;
import java.io.Reader;

/** Whole records of a file: the first {@code length} of {@code chars}. */
public record Chunk(char[] chars, int length, long firstLine) {
  Reader reader() {
    return new CharArrayReader(chars, 0, length);
  }
}
