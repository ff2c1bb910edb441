package dev.anabranch.storage.scan.loose;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.text.ExternalFiles;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The footers of Parquet files that belong to no table, whose columns may differ. */
public final class ParquetFiles {
  private final List<LooseFile> files;

  /** For each list of columns, the first file that has it. */
  private final Map<List<Field>, String> schemas = new LinkedHashMap<>();

  private ParquetFiles(List<LooseFile> files) {
    this.files = files;
    files.forEach(file -> schemas.putIfAbsent(file.columns(), file.location()));
  }

  public static ParquetFiles read(ExternalFiles found) {
    return new ParquetFiles(
        IoPool.readAll(
            found.store().isRemote(),
            found.files(),
            file -> LooseFile.read(file.store(), file.listed())));
  }

  List<LooseFile> files() {
    return files;
  }

  /** Each column that any file has, in its declared type or one that holds it in all of them. */
  public List<Field> columns(Function<String, Optional<DataType>> declared) {
    Map<String, Field> columns = new LinkedHashMap<>();
    schemas.forEach(
        (fields, location) -> {
          for (Field field : fields) {
            Field known = columns.getOrDefault(Names.fold(field.name()), field);
            DataType type =
                declared
                    .apply(field.name())
                    .or(() -> TypeUnion.of(known.type(), field.type()))
                    .orElseThrow(() -> mismatch(known, field, location));
            columns.put(Names.fold(field.name()), new Field(known.name(), type));
          }
        });
    return List.copyOf(columns.values());
  }

  private static AnabranchException mismatch(Field known, Field field, String location) {
    return SqlState.TYPE_MISMATCH.error(
        "The column %s is %s in %s, and %s in the files before it. Declare one type, as in TYPES => '%s VARCHAR', or read them apart.",
        field.name(), field.type(), location, known.type(), Names.quoteIfNeeded(field.name()));
  }

  /** Whether every file's values are those of these columns as they are decoded. */
  public boolean areStoredAs(List<Field> columns) {
    return schemas.keySet().stream().allMatch(fields -> TypeUnion.needsNoCast(fields, columns));
  }
}
