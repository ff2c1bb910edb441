package dev.anabranch.storage.text;

import dev.anabranch.storage.config.Options;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@code FILE_FORMAT}. Null means that it was not given.
 *
 * @param quote {@link CsvDialect#NONE} if there is none, and so for {@code escape}
 * @param skippedLines lines at the top of a CSV file that are neither its header nor rows
 * @param folderColumns whether folders named {@code key=value} give columns
 */
public record FileFormat(
    @Nullable Type type,
    @Nullable Character delimiter,
    char quote,
    char escape,
    @Nullable Boolean headerGiven,
    @Nullable Integer skippedLines,
    @Nullable Boolean skipEmptyRows,
    Charset encoding,
    List<String> nullTexts,
    @Nullable String dateFormat,
    @Nullable String timestampFormat,
    @Nullable Character decimalSeparator,
    boolean folderColumns,
    boolean spreadsheetSafe) {
  /** A kind of file. */
  public enum Type {
    CSV,
    JSON,
    PARQUET,
    ARROW;

    /** Whether its values are text, which the other options describe. */
    public boolean isText() {
      return this == CSV || this == JSON;
    }
  }

  public static final List<String> FOR_READING =
      List.of(
          "TYPE",
          "FIELD_DELIMITER",
          "QUOTE",
          "ESCAPE",
          "HEADER",
          "SKIP_HEADER",
          "SKIP_EMPTY_ROWS",
          "ENCODING",
          "NULL_IF",
          "DATE_FORMAT",
          "TIMESTAMP_FORMAT",
          "DECIMAL_SEPARATOR",
          "HIVE_PARTITIONING");
  public static final List<String> FOR_WRITING =
      List.of("TYPE", "FIELD_DELIMITER", "HEADER", "ENCODING", "SPREADSHEET_SAFE");

  public FileFormat {
    if (delimiter != null && (delimiter == quote || delimiter == escape)) {
      throw SqlState.INVALID_ARGUMENT.error(
          "FIELD_DELIMITER cannot be '%s', which is the QUOTE or the ESCAPE.", delimiter);
    }
  }

  public static FileFormat forReading(Options options) {
    return of(options.only(FOR_READING, "a file that is read"));
  }

  public static FileFormat forWriting(Options options) {
    FileFormat format = of(options.only(FOR_WRITING, "a file that is written"));
    if (!format.encoding().canEncode()) {
      throw SqlState.NOT_SUPPORTED.error("%s can be read, and not written.", format.encoding());
    }
    return format;
  }

  private static FileFormat of(Options options) {
    char quote = optionalCharacter(options, "QUOTE", '"');
    char escape = optionalCharacter(options, "ESCAPE", CsvDialect.NONE);
    return new FileFormat(
        options.choice("TYPE", Type.class).orElse(null),
        options.character("FIELD_DELIMITER").orElse(null),
        quote,
        // A quote that escapes itself is plain CSV.
        escape == quote ? CsvDialect.NONE : escape,
        options.flag("HEADER").orElse(null),
        options
            .matching("SKIP_HEADER", "\\d{1,9}", "a number of lines")
            .map(Integer::parseInt)
            .orElse(null),
        options.flag("SKIP_EMPTY_ROWS").orElse(null),
        options.text("ENCODING").map(FileFormat::charset).orElse(StandardCharsets.UTF_8),
        options.texts("NULL_IF"),
        options.text("DATE_FORMAT").orElse(null),
        options.text("TIMESTAMP_FORMAT").orElse(null),
        options
            .matching("DECIMAL_SEPARATOR", "[.,]", "'.' or ','")
            .map(text -> text.charAt(0))
            .orElse(null),
        options.flag("HIVE_PARTITIONING", true),
        options.flag("SPREADSHEET_SAFE", false));
  }

  private static char optionalCharacter(Options options, String name, char usual) {
    return options.text(name).filter(text -> text.matches("(?i)|none")).isPresent()
        ? CsvDialect.NONE
        : options.character(name).orElse(usual);
  }

  /** Java takes these numbers for IBM's code pages, where people mean those of Windows. */
  private static Charset charset(String name) {
    try {
      return Charset.forName(name.replaceFirst("(?i)^cp-?(874|932|936|949|950)$", "MS$1"));
    } catch (IllegalArgumentException e) {
      throw SqlState.INVALID_ARGUMENT.error(
          e, "'%s' is not an encoding. Give one such as 'UTF-8' or 'windows-1252'.", name);
    }
  }

  /** The same, with dates and times in their usual forms. */
  public FileFormat withoutTemplates() {
    return new FileFormat(
        type,
        delimiter,
        quote,
        escape,
        headerGiven,
        skippedLines,
        skipEmptyRows,
        encoding,
        nullTexts,
        null,
        null,
        decimalSeparator,
        folderColumns,
        spreadsheetSafe);
  }

  public boolean header() {
    return headerGiven == null || headerGiven;
  }

  /** The delimiter that was given, or else the one that the file's name suggests. */
  char usualDelimiter(String location) {
    return delimiter != null ? delimiter : extension(location).equals("tsv") ? '\t' : ',';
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
      case "arrow", "arrows", "feather", "ipc" -> Type.ARROW;
      default ->
          throw SqlState.INVALID_ARGUMENT.error(
              "The name %s shows no format. Give FILE_FORMAT = (TYPE = CSV), JSON, PARQUET or ARROW.",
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
