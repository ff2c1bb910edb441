package dev.anabranch.storage.scan.loose;

import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.text.ExternalFiles;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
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

  /** See {@link TypeUnion#columns}. */
  public List<Field> columns(Function<String, Optional<DataType>> declared) {
    return TypeUnion.columns(schemas, declared);
  }

  /** Whether every file's values are those of these columns as they are decoded. */
  public boolean areStoredAs(List<Field> columns) {
    return schemas.keySet().stream().allMatch(fields -> TypeUnion.needsNoCast(fields, columns));
  }
}
