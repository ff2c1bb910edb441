package dev.anabranch.storage.text;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@code FILE_FORMAT}. Null means that it was not given.
 *
 * @param skippedLines lines at the top of a CSV file that are neither its header nor rows
 */
public record FileFormat(
    @Nullable Type type,
    @Nullable Character delimiter,
    boolean header,
    int skippedLines,
    Charset encoding,
    List<String> nullTexts,
    @Nullable String dateFormat,
    @Nullable String timestampFormat,
    @Nullable Character decimalSeparator,
    boolean spreadsheetSafe) {
  /** A kind of file. */
  public enum Type {
    CSV,
    JSON,
    PARQUET
  }

  private static final List<String> FOR_READING =
      List.of(
          "TYPE",
          "FIELD_DELIMITER",
          "HEADER",
          "SKIP_HEADER",
          "ENCODING",
          "NULL_IF",
          "DATE_FORMAT",
          "TIMESTAMP_FORMAT",
          "DECIMAL_SEPARATOR");
  private static final List<String> FOR_WRITING =
      List.of("TYPE", "FIELD_DELIMITER", "HEADER", "ENCODING", "SPREADSHEET_SAFE");

  public static FileFormat forReading(Options options) {
    return of(options.only(FOR_READING, "a file that is read"));
  }

  public static FileFormat forWriting(Options options) {
    return of(options.only(FOR_WRITING, "a file that is written"));
  }

  private static FileFormat of(Options options) {
    return new FileFormat(
        options.choice("TYPE", Type.class).orElse(null),
        options
            .matching("FIELD_DELIMITER", "[^\"\r\n]|\\\\t", "one character, or '\\t' for a tab")
            .map(text -> text.length() == 1 ? text.charAt(0) : '\t')
            .orElse(null),
        options.flag("HEADER", true),
        options
            .matching("SKIP_HEADER", "\\d{1,9}", "a number of lines")
            .map(Integer::parseInt)
            .orElse(0),
        options.text("ENCODING").map(FileFormat::charset).orElse(StandardCharsets.UTF_8),
        options.texts("NULL_IF"),
        options.text("DATE_FORMAT").orElse(null),
        options.text("TIMESTAMP_FORMAT").orElse(null),
        options
            .matching("DECIMAL_SEPARATOR", "[.,]", "'.' or ','")
            .map(text -> text.charAt(0))
            .orElse(null),
        options.flag("SPREADSHEET_SAFE", false));
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw SqlState.INVALID_ARGUMENT.error(
          e, "'%s' is not an encoding. Give one such as 'UTF-8' or 'windows-1252'.", name);
    }
  }

  /** The type that was given, or else the one that the file's name shows. */
  public Type typeOf(String location) {
    if (type != null) {
      return type;
    }
    return switch (extension(location)) {
      case "csv", "tsv", "txt" -> Type.CSV;
      case "json", "jsonl", "ndjson" -> Type.JSON;
      case "parquet" -> Type.PARQUET;
      default ->
          throw SqlState.INVALID_ARGUMENT.error(
              "The name %s shows no format. Give FILE_FORMAT = (TYPE = CSV), JSON or PARQUET.",
              location);
    };
  }

  static String extension(String location) {
    String name = Names.fold(location).replaceFirst("\\.gz$", "");
    return name.substring(name.lastIndexOf('.') + 1);
  }

  public static boolean isCompressed(String location) {
    return Names.fold(location).endsWith(".gz");
  }
}
