package dev.anabranch.ingest.row;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows that a load rejects, sorted by source and position. Thread-safe. */
public final class Rejections {
  public static final List<Field> FIELDS =
      List.of(
          new Field("file", DataType.VARCHAR),
          new Field("line", DataType.BIGINT),
          new Field("column_name", DataType.VARCHAR),
          new Field("sql_state", DataType.VARCHAR),
          new Field("error", DataType.VARCHAR),
          new Field("rejected_record", DataType.VARCHAR));

  /** The position given to an error that makes the whole source unreadable. */
  static final long WHOLE_SOURCE = Long.MAX_VALUE;

  private static final int MAX_WARNINGS = 100;
  private static final int OVERHEAD_BYTES = 300;

  /** The sort key. Arrival order breaks ties, since several JSON records may share a line. */
  private record Place(String source, long position, long arrival) {}

  /** {@code text} is null for an error about the whole source, and for a Parquet row. */
  record Rejection(@Nullable String column, SqlState state, String error, @Nullable String text) {}

  private static final Comparator<Place> ORDER =
      Comparator.comparing(Place::source)
          .thenComparingLong(Place::position)
          .thenComparingLong(Place::arrival);

  private final NavigableMap<Place, Rejection> kept = new TreeMap<>(ORDER);
  private final MemoryBudget.@Nullable Reservation reserved;
  private long bytes;
  private long count;

  private Rejections(MemoryBudget.@Nullable Reservation reserved) {
    this.reserved = reserved;
  }

  /** Keeps only the first rejections: as many as are reported as warnings. */
  public static Rejections first() {
    return new Rejections(null);
  }

  public static Rejections all(MemoryBudget memory) {
    return new Rejections(memory.reservation("the rejected rows"));
  }

  synchronized void add(String source, long position, Supplier<Rejection> described) {
    Place place = new Place(source, position, count++);
    if (reserved != null) {
      Rejection rejection = described.get();
      bytes += OVERHEAD_BYTES + 2L * (rejection.error() + rejection.text()).length();
      reserved.resize(bytes);
      kept.put(place, rejection);
    } else if (kept.size() < MAX_WARNINGS || ORDER.compare(place, kept.lastKey()) < 0) {
      kept.put(place, described.get());
      if (kept.size() > MAX_WARNINGS) {
        kept.pollLastEntry();
      }
    }
  }

  public synchronized void warn(Consumer<String> warnings) {
    kept.values().forEach(rejection -> warnings.accept("Rejected: " + rejection.error()));
    if (count > kept.size()) {
      warnings.accept(
          String.format(
              Locale.ROOT,
              "%,d more rows were rejected. VALIDATION_MODE = RETURN_ALL_ERRORS lists them all.",
              count - kept.size()));
    }
  }

  /** A row of {@link #FIELDS} for each. */
  public synchronized List<List<@Nullable Object>> rows() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    kept.forEach(
        (place, rejection) ->
            rows.add(
                Arrays.asList(
                    place.source(),
                    place.position() == WHOLE_SOURCE ? null : place.position(),
                    rejection.column(),
                    rejection.state().code(),
                    rejection.error(),
                    rejection.text())));
    return rows;
  }
}
