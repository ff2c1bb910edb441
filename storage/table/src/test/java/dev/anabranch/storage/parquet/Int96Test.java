package dev.anabranch.storage.parquet;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.scan.Scans;
import dev.anabranch.storage.type.Micros;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.temporal.JulianFields;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class Int96Test {
  private static final List<LocalDateTime> TIMES =
      Stream.of(
              "2024-01-01T20:34:56.123456",
              "1969-12-31T23:59:59.999999",
              "9999-12-31T03:00:00",
              "-5000-06-01T12:00:00",
              "+290000-12-30T23:00:00")
          .map(LocalDateTime::parse)
          .toList();

  @TempDir Path folder;

  @Test
  void aJulianDayAndItsNanosecondsAreATime() throws IOException {
    assertThat(
            read(
                TIMES.stream()
                    .map(
                        time ->
                            new NanoTime(
                                (int) time.getLong(JulianFields.JULIAN_DAY),
                                time.toLocalTime().toNanoOfDay() + 999))))
        .isEqualTo(TIMES);
  }

  @Test
  void whatOverflowedInSparksWriterIsReadAsSparkReadsIt() throws IOException {
    assertThat(
            read(
                TIMES.stream()
                    .map(time -> Micros.of(time) + 2_440_588 * Micros.PER_DAY)
                    .map(
                        julian ->
                            new NanoTime(
                                (int) (julian / Micros.PER_DAY), julian % Micros.PER_DAY * 1000))))
        .isEqualTo(TIMES);
  }

  @Test
  void aDayThatNoTimeHasIsRefused() throws IOException {
    for (int day : new int[] {Integer.MAX_VALUE, Integer.MIN_VALUE}) {
      Path file = write(Stream.of(new NanoTime(day, 0)));
      assertFails(
          SqlState.DATETIME_OVERFLOW, "out of range", () -> Scans.rows(Scans.parquet(file)));
    }
  }

  private List<Object> read(Stream<NanoTime> values) throws IOException {
    return Scans.rows(Scans.parquet(write(values))).stream().map(row -> row.get(0)).toList();
  }

  private Path write(Stream<NanoTime> values) throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m { optional int96 a; }");
    Path file = folder.resolve("times.parquet");
    Files.deleteIfExists(file);
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(schema).build()) {
      for (NanoTime value : values.toList()) {
        writer.write(new SimpleGroup(schema).append("a", value));
      }
    }
    return file;
  }
}
