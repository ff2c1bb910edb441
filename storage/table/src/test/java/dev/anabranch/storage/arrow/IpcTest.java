package dev.anabranch.storage.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.storage.arrow.array.RecordStream;
import dev.anabranch.storage.arrow.ipc.ImportedRows;
import dev.anabranch.storage.arrow.ipc.IpcOutput;
import dev.anabranch.storage.arrow.ipc.IpcStream;
import dev.anabranch.storage.arrow.ipc.ReaderRows;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.write.IcebergOracle;
import dev.anabranch.storage.write.RandomRows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IpcTest {
  private static final DataType POINT =
      DataType.struct(List.of(new Field("x", DataType.INT), new Field("y", DataType.VARCHAR)));
  private static final List<DataType> TYPES =
      List.of(
          DataType.BOOLEAN,
          DataType.BIGINT,
          DataType.REAL,
          DataType.DOUBLE,
          DataType.decimal(38, 4),
          DataType.VARCHAR,
          DataType.VARBINARY,
          DataType.binary(3),
          DataType.UUID,
          DataType.DATE,
          DataType.TIME,
          DataType.TIMESTAMP,
          DataType.TIMESTAMPTZ,
          POINT,
          DataType.list(DataType.list(POINT)),
          DataType.map(DataType.UUID, DataType.list(DataType.INT)));
  private static final List<Field> FIELDS =
      IntStream.range(0, TYPES.size()).mapToObj(i -> new Field("c" + i, TYPES.get(i))).toList();

  private final MemoryBudget memory = new MemoryBudget(8 << 20);

  private static BatchStream batches(List<List<Object>> rows) {
    return BatchStream.of(
        List.of(
            Batch.of(TYPES, rows.subList(0, 3)), Batch.of(TYPES, rows.subList(3, rows.size()))));
  }

  private static byte[] bytes(BatchStream rows) throws IOException {
    try (InputStream stream = new IpcOutput(FIELDS, RecordStream.of(rows), false)) {
      return stream.readAllBytes();
    }
  }

  private static List<Object> read(ImportedRows imported) {
    List<Object> rows = new ArrayList<>();
    try (imported) {
      for (Batch batch = imported.next(); batch != null; batch = imported.next()) {
        IntStream.range(0, batch.size()).mapToObj(batch::row).forEach(rows::add);
      }
    }
    return rows;
  }

  private IpcStream stream(byte[] bytes) {
    return new IpcStream(new ByteArrayInputStream(bytes), "the test", 100, memory);
  }

  @Test
  void rowsComeBackFromAStreamAndFromAReader() throws IOException {
    List<List<Object>> rows = new RandomRows(5, 1000, 0.2).rows(TYPES, 350);
    IpcStream stream = stream(bytes(batches(rows)));
    assertThat(stream.fields()).isEqualTo(FIELDS);
    assertThat(IcebergOracle.text(read(stream))).isEqualTo(IcebergOracle.text(rows));
    try (ArrowBatches reader = new ArrowBatches(FIELDS, batches(rows))) {
      assertThat(IcebergOracle.text(read(new ReaderRows(reader, "the test", 100, memory))))
          .isEqualTo(IcebergOracle.text(rows));
    }
    assertThat(memory.used()).isZero();
  }

  @Test
  void aStreamThatIsCutAnywhereIsRefused() throws IOException {
    byte[] whole = bytes(batches(new RandomRows(6, 10, 0.2).rows(TYPES, 5)));
    for (int length = whole.length - 4;
        length >= 0;
        length -= length > whole.length - 64 ? 4 : 92) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> read(stream(cut))).hasMessageContaining("is damaged");
    }
  }

  @Test
  void aDamagedByteGivesRowsOrAnErrorOfOurs() throws IOException {
    byte[] whole = bytes(batches(new RandomRows(7, 10, 0.2).rows(TYPES, 5)));
    Random random = new Random(1);
    int refused = 0;
    for (int trial = 0; trial < 500; trial++) {
      byte[] damaged = whole.clone();
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      try {
        read(stream(damaged));
      } catch (AnabranchException e) {
        assertThat(e.state()).isNotEqualTo(SqlState.INTERNAL);
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(100);
  }

  @Test
  void aStreamWhoseQueryFailedNeverEnds() {
    BatchStream failing =
        () -> {
          throw SqlState.DIVISION_BY_ZERO.error("Division by zero.");
        };
    try (IpcOutput stream = new IpcOutput(FIELDS, RecordStream.of(failing), false)) {
      for (int attempt = 0; attempt < 2; attempt++) {
        assertThatThrownBy(stream::readAllBytes)
            .isInstanceOf(IOException.class)
            .hasMessageContaining("22012");
      }
    }
  }
}
