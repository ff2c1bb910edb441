package dev.anabranch.planner.load.file;

import dev.anabranch.planner.context.StatementContext;
import dev.anabranch.planner.load.row.LoadColumn;
import dev.anabranch.planner.load.row.RowBatch;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.text.ExternalFile;
import dev.anabranch.storage.text.ExternalFiles;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.text.Options;
import dev.anabranch.storage.type.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** {@code read_csv} and {@code read_json}. The start of the first files gives the columns. */
public record TextFilesSource(String name, Reading reading, Settings settings, double estimatedRows)
    implements RowSource {
  private static final int SAMPLED_FILES = 10;
  private static final int USUAL_ROW_BYTES = 100;

  /** The arguments are a path, and then the name and the value of each option. */
  public static RowSource open(
      FileFormat.Type type, List<String> arguments, StatementContext context) {
    Map<String, List<String>> options = new HashMap<>(Map.of("TYPE", List.of(type.name())));
    for (int i = 1; i + 1 < arguments.size(); i += 2) {
      options.merge(
          arguments.get(i).toUpperCase(Locale.ROOT),
          List.of(arguments.get(i + 1)),
          (some, more) -> Stream.concat(some.stream(), more.stream()).toList());
    }
    FileFormat format = FileFormat.forReading(new Options(options));
    String pattern = arguments.get(0);
    try (ExternalFiles found = ExternalFiles.find(pattern, context.settings())) {
      if (found.files().isEmpty()) {
        throw SqlState.MISSING_FILE.error("No file matches '%s'.", pattern);
      }
      List<ExternalFile> sampled = found.files().stream().limit(SAMPLED_FILES).toList();
      List<Field> fields = new Inference(format, context.evaluation()).columnsOf(sampled);
      if (fields.isEmpty()) {
        throw SqlState.BAD_VALUE.error("'%s' holds no records, and so no columns.", pattern);
      }
      Reading reading =
          new Reading(
              fields.stream().map(LoadColumn::plain).toList(),
              Reading.Match.ANY,
              format,
              context.evaluation(),
              column -> {
                throw SqlState.BAD_VALUE.error(
                    "'%s' has a column %s that the start of its first files lacks. Create a table with the columns that you want, and COPY INTO it.",
                    pattern, column);
              },
              file -> {});
      double bytes = found.files().stream().mapToDouble(ExternalFile::size).sum();
      return new TextFilesSource(pattern, reading, context.settings(), 1 + bytes / USUAL_ROW_BYTES);
    }
  }

  @Override
  public List<Field> fields() {
    return RowBatch.fieldsOf(reading.columns());
  }

  @Override
  public Scan scan(ScanRequest request) {
    ExternalFiles found = ExternalFiles.find(name, settings);
    List<FileOutcome> files =
        found.files().stream()
            .map(file -> new FileOutcome(file, FileOutcome.Tolerance.NOTHING))
            .toList();
    return new FilesScan(files, reading, request, found::close);
  }
}
