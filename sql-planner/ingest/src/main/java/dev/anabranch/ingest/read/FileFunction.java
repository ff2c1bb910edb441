package dev.anabranch.ingest.read;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.ingest.file.FolderColumns;
import dev.anabranch.ingest.file.ReadSpec;
import dev.anabranch.ingest.row.ColumnMatcher;
import dev.anabranch.ingest.row.LoadColumn;
import dev.anabranch.ingest.row.LoadWarnings;
import dev.anabranch.ingest.row.TextValues;
import dev.anabranch.storage.arrow.ipc.IpcFile;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.scan.loose.ParquetFiles;
import dev.anabranch.storage.scan.loose.ParquetFilesSource;
import dev.anabranch.storage.scan.loose.TypeUnion;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.text.ExternalFile;
import dev.anabranch.storage.text.ExternalFiles;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call of {@code read_csv}, {@code read_json}, {@code read_parquet} or {@code read_arrow}. */
public final class FileFunction {
  private static final Field FILE_NAME = new Field("_file", DataType.VARCHAR);

  private final String pattern;
  private final ReadOptions options;
  private final FileFormat format;
  private final QueryContext context;
  private final LoadWarnings notes;

  private FileFunction(String pattern, ReadOptions options, QueryContext context) {
    this.pattern = pattern;
    this.options = options;
    this.format = options.format();
    this.context = context;
    this.notes =
        new LoadWarnings(
            "'" + pattern + "'",
            options.columns().isEmpty() ? LoadWarnings.Extra.REFUSE : LoadWarnings.Extra.IGNORE,
            context::warn);
  }

  /** The arguments are a path, and then the name and the value of each option. */
  public static RowSource open(
      String name, List<@Nullable Object> arguments, QueryContext context) {
    if (arguments.size() % 2 == 0 || !(arguments.get(0) instanceof String pattern)) {
      throw SqlState.UNKNOWN_FUNCTION.error("Call it as %s('path' [, option => value]...).", name);
    }
    FileFormat.Type type =
        switch (name) {
          case "read_csv" -> FileFormat.Type.CSV;
          case "read_json" -> FileFormat.Type.JSON;
          case "read_parquet" -> FileFormat.Type.PARQUET;
          case "read_arrow" -> FileFormat.Type.ARROW;
          default -> throw SqlState.unexpected(name);
        };
    ReadOptions options = ReadOptions.of(name, type, arguments.subList(1, arguments.size()));
    try (ExternalFiles found = ExternalFiles.find(pattern, context.settings())) {
      if (found.files().isEmpty()) {
        throw SqlState.MISSING_FILE.error("No file matches '%s'.", pattern);
      }
      return new FileFunction(pattern, options, context).source(found);
    }
  }

  private RowSource source(ExternalFiles found) {
    String folder = found.glob().folder();
    Settings settings = context.settings();
    Supplier<ObjectStore> stores = () -> ObjectStores.open(folder, settings);
    boolean listed = !options.columns().isEmpty();
    ParquetFiles parquet =
        format.type() == FileFormat.Type.PARQUET && !listed ? ParquetFiles.read(found) : null;
    List<Field> inFiles =
        listed
            ? options.columns()
            : parquet != null
                ? parquet.columns(options::declared)
                : format.type() == FileFormat.Type.ARROW
                    ? arrowColumns(found)
                    : infer(found.files());
    List<Field> inFolders = listed ? List.of() : folderColumns(found.files(), inFiles);
    List<LoadColumn> columns = typed(inFiles, inFolders);
    boolean withFileName =
        columns.stream().noneMatch(column -> Names.same(column.name(), FILE_NAME.name()));
    if (withFileName) {
      columns.add(LoadColumn.inferred(FILE_NAME));
    }
    if (parquet != null && !options.declaresTypes() && parquet.areStoredAs(inFiles)) {
      return new ParquetFilesSource(
          pattern,
          stores,
          parquet,
          columns.stream().map(LoadColumn::field).toList(),
          withFileName ? 1 : 0,
          (location, column) ->
              withFileName && column.equals(FILE_NAME) ? location : folderValue(location, column));
    }
    ReadSpec reading =
        new ReadSpec(
            List.copyOf(columns),
            true,
            withFileName,
            listed || requireNonNull(format.type()).isText()
                ? ReadSpec.Match.ANY
                : ReadSpec.Match.NONE,
            format,
            context.evaluation(),
            notes);
    return new FilesSource(
        pattern,
        reading,
        inFolders.stream().map(Field::name).collect(Collectors.toSet()),
        stores,
        found.files().stream().map(ExternalFile::listed).toList());
  }

  private @Nullable Object folderValue(String location, Field column) {
    return FolderColumns.of(location, format)
        .value(column.name(), LoadColumn.plain(column), context.evaluation().zone());
  }

  private List<Field> arrowColumns(ExternalFiles found) {
    List<List<Field>> each =
        IoPool.readAll(
            found.store().isRemote(),
            found.files(),
            file -> new IpcFile(file.store(), file.listed()).fields());
    Map<List<Field>, String> schemas = new LinkedHashMap<>();
    for (int i = 0; i < each.size(); i++) {
      schemas.putIfAbsent(each.get(i), found.files().get(i).location());
    }
    return TypeUnion.columns(schemas, options::declared);
  }

  private List<Field> infer(List<ExternalFile> files) {
    Inference inference =
        format.type() == FileFormat.Type.CSV
            ? new CsvInference(format, context.evaluation(), notes)
            : new JsonInference(format);
    List<Field> fields = inference.columnsOf(files, format, context.evaluation().cancellation());
    if (fields.isEmpty()) {
      throw SqlState.BAD_VALUE.error(
          "'%s' holds no record with a column. COLUMNS can list them.", pattern);
    } else if (fields.size() > Tables.MAX_COLUMNS) {
      throw SqlState.TOO_MANY_COLUMNS.error(
          "'%s' has more than %,d columns.", pattern, Tables.MAX_COLUMNS);
    }
    return fields;
  }

  /**
   * Infers the partition columns from the folders of all files, not of a sample, since that costs
   * no read.
   */
  private List<Field> folderColumns(List<ExternalFile> files, List<Field> inFiles) {
    ColumnMatcher taken = new ColumnMatcher(inFiles.stream().map(Field::name).toList());
    TextValues texts =
        new TextValues(format.withoutTemplates(), context.evaluation().zone(), false);
    Map<String, String> names = new LinkedHashMap<>();
    Map<String, ScalarTypeInference> guesses = new HashMap<>();
    Set<List<String>> seen = new HashSet<>();
    for (ExternalFile file : files) {
      FolderColumns folders = FolderColumns.of(file.location(), format);
      for (String key : folders.keys()) {
        if (taken.find(key) == ColumnMatcher.NONE) {
          String name = names.computeIfAbsent(Names.fold(key), folded -> key);
          ScalarTypeInference guess =
              guesses.computeIfAbsent(name, absent -> new ScalarTypeInference());
          String text = folders.text(key, false);
          if (text != null && seen.add(List.of(name, text))) {
            guess.add(text, texts);
          }
        }
      }
    }
    return names.values().stream()
        .map(name -> new Field(name, ofFolder(Objects.requireNonNull(guesses.get(name)).type())))
        .toList();
  }

  /**
   * Fractional numbers stay text, or the folders {@code 1.1} and {@code 1.10} would get the same
   * value.
   */
  private static DataType ofFolder(DataType found) {
    return found.kind().isNumeric() && !found.kind().isInteger() ? DataType.VARCHAR : found;
  }

  private List<LoadColumn> typed(List<Field> inFiles, List<Field> inFolders) {
    List<LoadColumn> columns = new ArrayList<>();
    for (Field field : Stream.concat(inFiles.stream(), inFolders.stream()).toList()) {
      columns.add(
          options.columns().isEmpty()
              ? options
                  .declared(field.name())
                  .map(type -> LoadColumn.plain(new Field(field.name(), type)))
                  .orElse(LoadColumn.inferred(field))
              : LoadColumn.plain(field));
    }
    List<String> names = columns.stream().map(LoadColumn::name).toList();
    for (Field declared : options.types()) {
      if (names.stream().noneMatch(name -> Names.same(name, declared.name()))) {
        throw SqlState.UNKNOWN_COLUMN.error(
            "TYPES names '%s', which is no column of '%s'.%s",
            declared.name(), pattern, Suggestions.didYouMean(declared.name(), names));
      }
    }
    return columns;
  }
}
