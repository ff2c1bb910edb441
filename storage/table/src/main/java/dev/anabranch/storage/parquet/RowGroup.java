package dev.anabranch.storage.parquet;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;

import dev.anabranch.storage.parquet.decode.Conversion;
import dev.anabranch.storage.parquet.decode.MalformedException;
import dev.anabranch.storage.parquet.decode.PageDecoder;
import dev.anabranch.storage.parquet.decode.StoredType;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Some consecutive rows of a file, at least one, with a chunk for each leaf. */
public final class RowGroup {
  /**
   * What a chunk's statistics prove. A count of -1 and an absent bound mean unknown.
   *
   * @param min a vector of one row, as is {@code max}; neither need be a value that occurs
   */
  public record Summary(@Nullable Vector min, @Nullable Vector max, long nulls, long nans) {
    static final Summary UNKNOWN = new Summary(null, null, -1, -1);
  }

  private static final Pattern SIGNED_DECIMAL_WRITERS = Pattern.compile("(?i)parquet-mr|anabranch");

  private final FileMetaData file;
  private final List<ColumnChunk> columns;
  private final List<ColumnMetaData> chunks;
  private final long firstRow;
  private final int rows;
  private final boolean sealed;

  RowGroup(
      FileMetaData file,
      org.apache.parquet.format.RowGroup group,
      long firstRow,
      long dataEnd,
      boolean sealed) {
    this.sealed = sealed;
    this.file = file;
    this.columns = group.getColumns();
    this.chunks = group.getColumns().stream().map(ColumnChunk::getMeta_data).toList();
    this.firstRow = firstRow;
    this.rows = (int) group.getNum_rows();
    for (int chunk = 0; chunk < chunks.size(); chunk++) {
      check(
          chunks.get(chunk) != null
              && !group.getColumns().get(chunk).isSetFile_path()
              && start(chunk) > 0
              && size(chunk) >= 0
              && size(chunk) <= dataEnd - start(chunk),
          "a column chunk lies outside the file");
    }
  }

  public long firstRow() {
    return firstRow;
  }

  public int rows() {
    return rows;
  }

  /** The bytes of all chunks. */
  public long size() {
    return chunks.stream().mapToLong(ColumnMetaData::getTotal_compressed_size).sum();
  }

  /** Whether the footer has a valid {@link FooterChecksum}, and so is known to be undamaged. */
  boolean isSealed() {
    return sealed;
  }

  /** A value of the footer's key-value metadata. */
  @Nullable String fileProperty(String key) {
    return Stream.ofNullable(file.getKey_value_metadata())
        .flatMap(List::stream)
        .filter(property -> key.equals(property.getKey()) && property.isSetValue())
        .map(property -> property.getValue())
        .findAny()
        .orElse(null);
  }

  /** Whether the column is text or bytes, and its chunk has a dictionary. */
  public boolean hasTextDictionary(Projection column) {
    ParquetField.Leaf leaf = column.source() == null ? null : column.source().leaf();
    return leaf != null
        && column.type().layout() == Layout.BYTES
        && start(leaf.chunk()) < chunk(leaf.chunk()).getData_page_offset();
  }

  List<ColumnChunk> columns() {
    return columns;
  }

  ColumnMetaData chunk(int chunk) {
    return chunks.get(chunk);
  }

  long start(int chunk) {
    long dictionary = chunks.get(chunk).getDictionary_page_offset();
    long data = chunks.get(chunk).getData_page_offset();
    return dictionary > 0 && dictionary < data ? dictionary : data;
  }

  long size(int chunk) {
    return chunks.get(chunk).getTotal_compressed_size();
  }

  /**
   * Where the columns' chunks lie, in order, with those at most {@code maxGap} apart joined.
   *
   * @param parts gives the parts that are wanted of a column, or null for all of it
   */
  public List<ByteRange> ranges(
      List<Projection> wanted, Function<Projection, @Nullable List<ByteRange>> parts, int maxGap) {
    List<ByteRange> ranges = new ArrayList<>();
    wanted.stream()
        .flatMap(
            column ->
                Optional.ofNullable(parts.apply(column))
                    .map(List::stream)
                    .orElseGet(() -> chunkRanges(column)))
        .sorted(Comparator.comparingLong(ByteRange::start))
        .forEachOrdered(
            next -> {
              ByteRange last = ranges.isEmpty() ? null : ranges.get(ranges.size() - 1);
              if (last != null && next.start() - last.end() <= maxGap) {
                ranges.set(
                    ranges.size() - 1,
                    new ByteRange(last.start(), Math.max(last.end(), next.end())));
              } else {
                ranges.add(next);
              }
            });
    return ranges;
  }

  private Stream<ByteRange> chunkRanges(Projection column) {
    ParquetField.Leaf leaf = column.source() == null ? null : column.source().leaf();
    return leaf == null
        ? column.children().stream().flatMap(this::chunkRanges)
        : Stream.of(new ByteRange(start(leaf.chunk()), start(leaf.chunk()) + size(leaf.chunk())));
  }

  /** Roughly what a column takes as a vector. */
  public long decodedSize(Projection column) {
    ParquetField source = column.source();
    if (source == null || source.leaf() == null) {
      return 8L * rows + column.children().stream().mapToLong(this::decodedSize).sum();
    }
    ColumnMetaData chunk = chunks.get(source.leaf().chunk());
    return 8 * chunk.getNum_values() + chunk.getTotal_uncompressed_size();
  }

  /** The column's statistics; unknown for a nested column or one that the file lacks. */
  public Summary summary(Projection column) {
    ParquetField source = column.source();
    ParquetField.Leaf leaf = source == null ? null : source.leaf();
    if (leaf == null || !chunks.get(leaf.chunk()).isSetStatistics()) {
      return Summary.UNKNOWN;
    }
    Statistics statistics = chunks.get(leaf.chunk()).getStatistics();
    StoredType stored = column.stored();
    byte[] min = null;
    byte[] max = null;
    if (statistics.isSetMin_value() && hasTypeOrder(leaf.chunk(), stored)) {
      min = statistics.getMin_value();
      max = statistics.getMax_value();
    } else if (sortsSigned(stored)) {
      min = statistics.getMin();
      max = statistics.getMax();
    }
    return new Summary(
        bound(column, min),
        bound(column, max),
        statistics.isSetNull_count() ? statistics.getNull_count() : -1,
        statistics.isSetNan_count() ? statistics.getNan_count() : -1);
  }

  boolean hasTypeOrder(int chunk, StoredType stored) {
    if (stored.conversion() == Conversion.INT96 || chunk >= file.getColumn_ordersSize()) {
      return false;
    }
    // Several other writers compared such decimals as if they had no sign.
    if (stored.conversion() == Conversion.BIG_ENDIAN_DECIMAL
        && !SIGNED_DECIMAL_WRITERS.matcher(String.valueOf(file.getCreated_by())).lookingAt()) {
      return false;
    }
    ColumnOrder order = file.getColumn_orders().get(chunk);
    return order.isSetTYPE_ORDER() || order.isSetIEEE_754_TOTAL_ORDER();
  }

  /** The deprecated bounds were found by signed comparison, whatever the type meant. */
  private static boolean sortsSigned(StoredType stored) {
    return switch (stored.physical()) {
      case INT32, INT64 ->
          stored.conversion() != Conversion.UNSIGNED_32
              && stored.conversion() != Conversion.UNSIGNED_64;
      default -> false;
    };
  }

  static @Nullable Vector bound(Projection column, byte @Nullable [] value) {
    StoredType stored = column.stored();
    if (value == null || (stored.width() > 0 && stored.width() != value.length)) {
      return null;
    }
    try {
      return PageDecoder.statistic(stored, column.type(), value);
    } catch (MalformedException | ArithmeticException unusable) {
      return null;
    }
  }
}
