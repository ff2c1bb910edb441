package dev.anabranch.jdbc.shell;

import java.util.List;
import org.jline.reader.CompletingParsedLine;

/** What has been typed, as JLine wants it. SQL has no escapes that completion should add. */
record TypedLine(String line, int cursor) implements CompletingParsedLine {
  @Override
  public String word() {
    return line.substring(Completions.wordStart(line, cursor), cursor);
  }

  @Override
  public int wordCursor() {
    return word().length();
  }

  @Override
  public int wordIndex() {
    return 0;
  }

  @Override
  public List<String> words() {
    return List.of(word());
  }

  @Override
  public CharSequence escape(CharSequence candidate, boolean complete) {
    return candidate;
  }

  @Override
  public int rawWordCursor() {
    return wordCursor();
  }

  @Override
  public int rawWordLength() {
    return wordCursor();
  }
}
