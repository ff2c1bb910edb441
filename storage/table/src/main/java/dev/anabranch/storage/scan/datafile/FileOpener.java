package dev.anabranch.storage.scan.datafile;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.parquet.PageIndexes;
import dev.anabranch.storage.parquet.ParquetFooter;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.scan.manifest.Manifests;
import dev.anabranch.storage.scan.morsel.ScanFile;
import dev.anabranch.storage.type.Field;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Opens the data and delete files of one table. */
public final class FileOpener {
  private static final long USUAL_ROW_GROUP = 1 << 17;

  /** A decoded footer takes about this many times its size in the file. */
  private static final long FOOTER_GROWTH = 10;

  private record FooterKey(String identity, long length)
      implements MetadataCache.Key<ParquetFooter> {}

  private record PageIndexesKey(String identity, long length)
      implements MetadataCache.Key<PageIndexes> {}

  /** A cache key for a file's rows, which depend on its content and on the name mapping. */
  public record Identity(String content, @Nullable String nameMapping) {}

  private final Manifests manifests;
  private final MappedNames names;
  private final MetadataCache cache;

  public FileOpener(Manifests manifests, MappedNames names, MetadataCache cache) {
    this.manifests = manifests;
    this.names = names;
    this.cache = cache;
  }

  public Identity identityOf(ContentFile<?> file) {
    return new Identity(manifests.io().identityOf(file.location()), names.json());
  }

  public FileBytes open(ContentFile<?> file) {
    return new IcebergFileBytes(manifests.io(), file.location(), file.fileSizeInBytes());
  }

  /** Another file of the table's store, whose length is known. */
  public FileBytes open(String location, long length) {
    return new IcebergFileBytes(manifests.io(), location, length);
  }

  /** {@code columns} lines up with {@code fields}. */
  public ScanFile scanFile(
      ContentFile<?> file,
      List<NestedField> fields,
      List<Field> columns,
      Supplier<@Nullable RoaringBitmap> wantedRows) {
    if (file.format() != FileFormat.PARQUET) {
      throw SqlState.NOT_SUPPORTED.error(
          "The file %s is in the format %s, which is not supported. Rewrite it as Parquet.",
          file.location(), file.format());
    }
    // Threads that come to one file at once wait for the first to fetch its footer.
    return new ScanFile() {
      @Override
      public String location() {
        return file.location();
      }

      @Override
      public long rows() {
        return file.recordCount();
      }

      @Override
      public int rowGroups() {
        List<Long> offsets = file.splitOffsets();
        return offsets == null || offsets.isEmpty()
            ? (int) Math.min(1 << 16, 1 + rows() / USUAL_ROW_GROUP)
            : offsets.size();
      }

      @Override
      public FileBytes open() {
        return FileOpener.this.open(file);
      }

      @Override
      public synchronized ParquetFooter footer(FileBytes bytes) {
        return footerOf(file, bytes);
      }

      @Override
      public synchronized PageIndexes pageIndexes(FileBytes bytes, ParquetFooter footer) {
        return cache.get(
            new PageIndexesKey(bytes.identity(), file.fileSizeInBytes()),
            () -> PageIndexes.read(bytes, footer),
            read -> read.size() * FOOTER_GROWTH);
      }

      @Override
      public Projection project(ParquetFooter footer, int column) {
        return new FieldIdMatcher(
                location(), manifests.spec(file.specId()), file.partition(), names)
            .project(footer.columns(), fields.get(column), columns.get(column).type());
      }

      @Override
      public @Nullable RoaringBitmap wantedRows() {
        return wantedRows.get();
      }
    };
  }

  private ParquetFooter footerOf(ContentFile<?> file, FileBytes bytes) {
    ParquetFooter footer =
        cache.get(
            new FooterKey(bytes.identity(), file.fileSizeInBytes()),
            () -> ParquetFooter.read(bytes),
            read -> read.size() * FOOTER_GROWTH);
    if (footer.rows() != file.recordCount()) {
      throw SqlState.DAMAGED_FILE.error(
          "The file %s has %d rows, but its manifest says %d. Restore it from a copy.",
          file.location(), footer.rows(), file.recordCount());
    }
    return footer;
  }
}
