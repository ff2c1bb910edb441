package dev.anabranch.storage.iceberg.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * How far each streaming sink has written to a table. A sink notes that in the summary of its
 * snapshot, and after a restart looks for it among the current snapshot's ancestors, so as not to
 * commit a batch twice. A table property holds the markers that outlive their snapshots.
 */
public final class SinkMarkers {
  /** A JSON array of markers, the oldest first. */
  public static final String PROPERTY = "anabranch.sink-markers";

  /** Every run of a Flink job is another sink. */
  private static final int MOST_SINKS = 256;

  private static final String SPARK_QUERY = "spark.sql.streaming.queryId";
  private static final String SPARK_EPOCH = "spark.sql.streaming.epochId";
  private static final String FLINK_JOB = "flink.job-id";
  private static final String FLINK_OPERATOR = "flink.operator-id";
  private static final String FLINK_CHECKPOINT = "flink.max-committed-checkpoint-id";
  private static final String CONNECT_OFFSETS = "kafka.connect.offsets.";

  /**
   * @param progress grows with each of the sink's commits
   * @param summary the entries that the sink looks for
   */
  record Marker(String sink, long progress, Map<String, String> summary) {}

  private final Map<String, Marker> bySink = new LinkedHashMap<>();

  private SinkMarkers() {}

  /** The newest of each sink, from the property and the snapshots. */
  public static SinkMarkers of(TableMetadata metadata) {
    SinkMarkers markers = new SinkMarkers();
    String stored = metadata.properties().get(PROPERTY);
    if (stored != null) {
      List.of(Json.read(stored.getBytes(UTF_8), Marker[].class, metadata.location()))
          .forEach(markers::add);
    }
    List<Snapshot> ancestors = MetadataJson.ancestorsOf(metadata);
    for (int i = ancestors.size() - 1; i >= 0; i--) {
      in(ancestors.get(i)).forEach(markers::add);
    }
    return markers;
  }

  static List<Marker> in(Snapshot snapshot) {
    Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
    List<Marker> found = new ArrayList<>();
    for (String key : summary.keySet()) {
      if (key.equals(SPARK_EPOCH)) {
        found.add(marker(summary, key, SPARK_QUERY));
      } else if (key.equals(FLINK_CHECKPOINT)) {
        found.add(marker(summary, key, FLINK_JOB, FLINK_OPERATOR));
      } else if (key.startsWith(CONNECT_OFFSETS)) {
        found.add(marker(summary, key));
      }
    }
    return found;
  }

  private static Marker marker(Map<String, String> summary, String progress, String... names) {
    Map<String, String> entries = new HashMap<>(summary);
    entries.keySet().removeIf(key -> !key.equals(progress) && !List.of(names).contains(key));
    String sink = progress + Stream.of(names).map(summary::get).toList();
    // Kafka Connect's is {"partition": offset, ...}, and the others are one number.
    long sum =
        Stream.of(
                requireNonNull(summary.get(progress)).replaceAll("\"[^\"]*\"", "").split("[^0-9]+"))
            .mapToLong(NumberUtils::toLong)
            .sum();
    return new Marker(sink, sum, entries);
  }

  private boolean add(Marker marker) {
    Marker known = bySink.get(marker.sink());
    if (known != null && known.progress() >= marker.progress()) {
      return false;
    }
    bySink.remove(marker.sink());
    bySink.put(marker.sink(), marker);
    if (bySink.size() > MOST_SINKS) {
      bySink.remove(bySink.keySet().iterator().next());
    }
    return true;
  }

  /** Takes what {@code source} has gained since {@code base}, and returns whether any was new. */
  public boolean merge(SinkMarkers base, SinkMarkers source) {
    boolean changed = false;
    for (Marker marker : source.all()) {
      if (!marker.equals(base.bySink.get(marker.sink()))) {
        changed |= add(marker);
      }
    }
    return changed;
  }

  Collection<Marker> all() {
    return bySink.values();
  }

  /** The table property that holds them; none if there is no marker. */
  public Map<String, String> asProperties() {
    return bySink.isEmpty()
        ? Map.of()
        : Map.of(PROPERTY, new String(Json.write(all().toArray(Marker[]::new)), UTF_8));
  }
}
