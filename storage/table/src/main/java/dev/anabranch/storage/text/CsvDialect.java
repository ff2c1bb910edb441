package dev.anabranch.storage.text;

/**
 * The characters that give a CSV file its structure.
 *
 * @param spaced whether a space follows each delimiter, and is then no data
 */
public record CsvDialect(char delimiter, char quote, char escape, boolean spaced) {
  /** Stands for no quote or no escape. It is a lone low surrogate, which valid text never has. */
  static final char NONE = '\udc00';

  /** The delimiter of a file whose header shows none: ASCII's unit separator, rare in text. */
  static final char ONE_COLUMN = '\u001f';

  /** The delimiters that a header is searched for. */
  static final String USUAL_DELIMITERS = ",;\t|";

  static CsvDialect of(char delimiter, FileFormat format) {
    return new CsvDialect(delimiter, format.quote(), format.escape(), false);
  }

  boolean quotes() {
    return quote != NONE;
  }

  boolean escapes() {
    return escape != NONE;
  }

  /** The delimiter as an option spells it. */
  String spelling() {
    return delimiter == '\t' ? "'\\t'" : "'" + delimiter + "'";
  }
}
