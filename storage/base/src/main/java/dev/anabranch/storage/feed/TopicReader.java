package dev.anabranch.storage.feed;

import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The plug-in that reads a Kafka topic. It joins no consumer group, and commits no offset. */
public interface TopicReader {
  String URL_PREFIX = "kafka://";

  /** A topic as it is now. One that is made again under its name has another {@code id}. */
  record Topic(String id, List<Partition> partitions) {}

  /** The offsets that a partition holds. No open transaction has a record before {@code end}. */
  record Partition(int number, long start, long end) {}

  /** A record with a value. */
  record Message(long offset, byte[] value) {}

  /** Committed records in order, for one thread. */
  interface Messages extends AutoCloseable {
    /** Null at the end. */
    @Nullable Message next();

    @Override
    void close();
  }

  Topic describe(SourceSettings source, String topic, Cancellation cancellation);

  Messages read(SourceSettings source, String topic, Partition range, Cancellation cancellation);

  static TopicReader find() {
    return ServiceLoader.load(TopicReader.class, TopicReader.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                SqlState.NOT_SUPPORTED.error(
                    "Kafka needs anabranch-all.jar, or anabranch-storage-kafka on the class path."));
  }
}
