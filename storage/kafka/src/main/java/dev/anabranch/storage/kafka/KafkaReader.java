package dev.anabranch.storage.kafka;

import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.TopicReader;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Topics of a real cluster. */
public final class KafkaReader implements TopicReader {
  private static final Duration TIME_TO_CLOSE = Duration.ofMillis(100);

  @Override
  public Topic describe(SourceSettings source, String topic, Cancellation cancellation) {
    Admin admin = null;
    try {
      admin = new KafkaSettings(source).open(Map.of(), Admin::create);
      TopicDescription found =
          await(admin.describeTopics(List.of(topic)).topicNameValues().get(topic), cancellation);
      List<TopicPartition> partitions =
          found.partitions().stream()
              .map(part -> new TopicPartition(topic, part.partition()))
              .toList();
      Map<TopicPartition, ListOffsetsResultInfo> starts =
          await(offsets(admin, partitions, OffsetSpec.earliest()), cancellation);
      Map<TopicPartition, ListOffsetsResultInfo> ends =
          await(offsets(admin, partitions, OffsetSpec.latest()), cancellation);
      return new Topic(
          found.topicId().toString(),
          partitions.stream()
              .map(
                  part ->
                      new Partition(
                          part.partition(),
                          Objects.requireNonNull(starts.get(part)).offset(),
                          Objects.requireNonNull(ends.get(part)).offset()))
              .toList());
    } catch (KafkaException cause) {
      throw cause instanceof UnknownTopicOrPartitionException
          ? SqlState.UNKNOWN_OBJECT.error("The source '%s' has no topic '%s'.", source, topic)
          : KafkaSettings.failure(source, "describing " + topic, cause);
    } finally {
      if (admin != null) {
        // With a zero time-out, it would not wait for its thread to end.
        admin.close(TIME_TO_CLOSE);
      }
    }
  }

  private static KafkaFuture<Map<TopicPartition, ListOffsetsResultInfo>> offsets(
      Admin admin, List<TopicPartition> partitions, OffsetSpec which) {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    partitions.forEach(partition -> wanted.put(partition, which));
    return admin.listOffsets(wanted, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED)).all();
  }

  private static <T> T await(@Nullable KafkaFuture<T> answer, Cancellation cancellation) {
    return cancellation.await(
        Objects.requireNonNull(answer).toCompletionStage().toCompletableFuture());
  }

  @Override
  public Messages read(
      SourceSettings source, String topic, Partition range, Cancellation cancellation) {
    return new PartitionMessages(source, topic, range, cancellation);
  }
}
