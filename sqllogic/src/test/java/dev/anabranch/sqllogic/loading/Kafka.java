package dev.anabranch.sqllogic.loading;

import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;

/** A broker in a JVM of its own. Tests write to its open port, and loads log in at another. */
public final class Kafka implements AutoCloseable {
  private final Server server = new Server("kafka");
  private final int guardedPort = Server.freePort();
  final Admin admin;

  public Kafka() throws Exception {
    Files.writeString(
        server.folder.resolve("settings"),
        """
        process.roles=broker,controller
        node.id=1
        log.dirs=data
        listeners=PLAINTEXT://127.0.0.1:%1$d,SASL_PLAINTEXT://127.0.0.1:%2$d,CONTROLLER://127.0.0.1:%3$d
        listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@127.0.0.1:%3$d
        sasl.enabled.mechanisms=PLAIN
        listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_loader='%4$s';
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        log.cleaner.dedupe.buffer.size=2000000
        """
            .formatted(server.port, guardedPort, Server.freePort(), Server.PASSWORD));
    server.prepare(
        Server.java(
            "kafka.tools.StorageTool",
            "format",
            "-c",
            "settings",
            "--cluster-id=" + Uuid.randomUuid()));
    server
        .start(
            Server.java("kafka.Kafka", "settings"),
            () -> new Socket(InetAddress.getLoopbackAddress(), server.port))
        .close();
    admin =
        Admin.create(
            Map.of(
                "bootstrap.servers", "127.0.0.1:" + server.port, "enable.metrics.push", "false"));
  }

  /** The broker as the source {@code src}. */
  public Map<String, String> properties() {
    return new HashMap<>(
        Map.of(
            "source.src.url",
            "kafka://127.0.0.1:" + guardedPort,
            "source.src.user",
            "loader",
            "source.src.password",
            Server.PASSWORD,
            "source.src.option.security.protocol",
            "SASL_PLAINTEXT"));
  }

  public void create(String topic, int partitions) throws Exception {
    admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all().get();
  }

  public KafkaProducer<String, String> producer(Map<String, Object> more) {
    Map<String, Object> settings = new HashMap<>(more);
    settings.put("bootstrap.servers", "127.0.0.1:" + server.port);
    settings.put("enable.metrics.push", "false");
    // With more, a topic's first batches can arrive out of order while its leader is being chosen.
    settings.put("max.in.flight.requests.per.connection", "1");
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  /** Sends to the first partition. */
  void send(String topic, String... values) throws Exception {
    try (KafkaProducer<String, String> producer = producer(Map.of())) {
      for (String value : values) {
        producer.send(new ProducerRecord<>(topic, 0, null, value)).get();
      }
    }
  }

  @Override
  public void close() {
    admin.close();
    server.end();
  }
}
