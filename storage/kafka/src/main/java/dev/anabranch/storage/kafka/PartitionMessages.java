package dev.anabranch.storage.kafka;

import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.TopicReader;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** A range of one partition, through a consumer of its own. */
final class PartitionMessages implements TopicReader.Messages {
  private static final Duration TIME_TO_CLOSE = Duration.ofMillis(100);
  private static final Map<String, Object> FIXED =
      Map.of(
          ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false",
          ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false",
          ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none",
          ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
          // Closing waits for the fetch that is under way.
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "20");

  private final SourceSettings source;
  private final TopicPartition partition;
  private final long end;
  private final Cancellation cancellation;
  private final Duration patience;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private Iterator<ConsumerRecord<byte[], byte[]>> fetched = Collections.emptyIterator();
  private long position;

  PartitionMessages(
      SourceSettings source, String topic, TopicReader.Partition range, Cancellation cancellation) {
    KafkaSettings settings = new KafkaSettings(source);
    this.source = source;
    this.partition = new TopicPartition(topic, range.number());
    this.position = range.start();
    this.end = range.end();
    this.cancellation = cancellation;
    this.patience = settings.patience();
    try {
      this.consumer =
          settings.open(
              FIXED,
              all ->
                  new KafkaConsumer<>(
                      all, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    } catch (KafkaException e) {
      throw KafkaSettings.failure(source, "connecting", e);
    }
    consumer.assign(List.of(partition));
    consumer.seek(partition, position);
  }

  @Override
  public TopicReader.@Nullable Message next() {
    while (fetched.hasNext() || fetch()) {
      ConsumerRecord<byte[], byte[]> record = fetched.next();
      if (record.offset() < end && record.value() != null) {
        return new TopicReader.Message(record.offset(), record.value());
      }
    }
    return null;
  }

  /** Only the position tells the end: compaction and aborted transactions leave gaps in offsets. */
  private boolean fetch() {
    long lastProgress = System.nanoTime();
    while (!fetched.hasNext() && position < end) {
      cancellation.check();
      long before = position;
      try (Cancellation.Registration ignored = cancellation.onCancel(consumer::wakeup)) {
        fetched = consumer.poll(patience).iterator();
        position = consumer.position(partition);
      } catch (KafkaException e) {
        cancellation.check();
        throw KafkaSettings.failure(source, "reading " + partition, e);
      }
      if (position > before) {
        lastProgress = System.nanoTime();
      } else if (System.nanoTime() - lastProgress >= patience.toNanos()) {
        throw SqlState.SOURCE_FAILED.error(
            "The source '%s' has sent nothing of %s for %d s.",
            source, partition, patience.toSeconds());
      }
    }
    return fetched.hasNext();
  }

  @Override
  public void close() {
    // On an interrupted thread, closing would fail and hide why the statement ended.
    boolean interrupted = Thread.interrupted();
    try {
      consumer.close(CloseOptions.timeout(TIME_TO_CLOSE));
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
