package dev.anabranch.storage.scan;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.IcebergTypes;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Finds the rows of a data file that other engines deleted by value, once, and remembers them. */
final class EqualityDeletes {
  private static final long BYTES_PER_VALUE = 100;

  private record ValuesKey(FileOpener.Identity file, List<NestedField> fields)
      implements MetadataCache.Key<Set<Object>> {}

  private record MatchesKey(FileOpener.Identity dataFile, List<FileOpener.Identity> deleteFiles)
      implements MetadataCache.Key<RoaringBitmap> {}

  private final Table table;
  private final FileOpener files;
  private final MetadataCache cache;

  EqualityDeletes(Table table, FileOpener files, MetadataCache cache) {
    this.table = table;
    this.files = files;
    this.cache = cache;
  }

  RoaringBitmap positions(DataFile file, List<DeleteFile> deletes) {
    return cache.get(
        new MatchesKey(files.identityOf(file), deletes.stream().map(files::identityOf).toList()),
        () -> {
          RoaringBitmap matches = new RoaringBitmap();
          deletes.stream()
              .collect(Collectors.groupingBy(delete -> Set.copyOf(delete.equalityFieldIds())))
              .forEach(
                  (ids, alike) -> addMatches(file, fieldsOf(ids, alike.get(0)), alike, matches));
          return matches;
        },
        RoaringBitmap::getLongSizeInBytes);
  }

  private void addMatches(
      DataFile file, List<NestedField> fields, List<DeleteFile> deletes, RoaringBitmap matches) {
    Set<Object> deleted = new HashSet<>();
    deletes.forEach(delete -> deleted.addAll(valuesOf(delete, fields)));
    int[] position = {0};
    forEachRow(
        file,
        fields,
        row -> {
          if (deleted.contains(row)) {
            matches.add(position[0]);
          }
          position[0]++;
        });
  }

  /** A column that was dropped since still decides, so older schemas count too. */
  private List<NestedField> fieldsOf(Set<Integer> ids, DeleteFile delete) {
    Schema schema =
        table.schemas().values().stream()
            .filter(candidate -> ids.stream().allMatch(id -> candidate.findField(id) != null))
            .max(Comparator.comparingInt(Schema::schemaId))
            .orElseThrow(
                () ->
                    SqlState.DAMAGED_FILE.error(
                        "The delete file %s compares columns that its table never had.",
                        delete.location()));
    return TypeUtil.select(schema, ids).columns();
  }

  private Set<Object> valuesOf(DeleteFile delete, List<NestedField> fields) {
    return cache.get(
        new ValuesKey(files.identityOf(delete), fields),
        () -> {
          Set<Object> rows = new HashSet<>();
          forEachRow(delete, fields, rows::add);
          return rows;
        },
        rows -> BYTES_PER_VALUE * rows.size() * fields.size());
  }

  private void forEachRow(ContentFile<?> file, List<NestedField> fields, Consumer<Object> action) {
    List<Field> columns = IcebergTypes.toSql(fields, Map.of());
    FileScan.readAll(
        files.scanFile(file, fields, columns, () -> null),
        columns,
        (Batch batch) -> {
          for (int row = 0; row < batch.size(); row++) {
            action.accept(comparable(batch.row(row)));
          }
          return true;
        });
  }

  private static List<@Nullable Object> comparable(List<?> values) {
    List<@Nullable Object> result = new ArrayList<>(values.size());
    for (Object value : values) {
      if (value instanceof List<?> struct) {
        result.add(comparable(struct));
      } else {
        result.add(value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
      }
    }
    return result;
  }
}
