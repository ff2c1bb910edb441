package dev.anabranch.storage.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.write.IcebergOracle;
import dev.anabranch.storage.write.RandomRows;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.iceberg.util.UUIDUtil;
import org.junit.jupiter.api.Test;

class ArrowBatchesTest {
  private static final DataType POINT =
      DataType.struct(List.of(new Field("x", DataType.INT), new Field("y", DataType.VARCHAR)));
  private static final List<DataType> TYPES =
      List.of(
          DataType.BOOLEAN,
          DataType.BIGINT,
          DataType.REAL,
          DataType.DOUBLE,
          DataType.decimal(38, 4),
          DataType.VARBINARY,
          DataType.binary(3),
          DataType.UUID,
          DataType.DATE,
          DataType.TIME,
          DataType.TIMESTAMP,
          DataType.TIMESTAMPTZ,
          POINT,
          DataType.list(DataType.list(POINT)),
          DataType.map(DataType.VARCHAR, DataType.list(DataType.INT)));

  @Test
  void arrowsOwnGettersGiveTheSameValues() throws IOException {
    RandomRows random = new RandomRows(4, 1000, 0.2);
    List<List<List<Object>>> batches = List.of(random.rows(TYPES, 4500), random.rows(TYPES, 40));
    List<Field> fields = TYPES.stream().map(type -> new Field("same name", type)).toList();
    BatchStream stream =
        BatchStream.of(batches.stream().map(rows -> Batch.of(TYPES, rows)).toList());
    try (ArrowReader reader = new ArrowBatches(fields, stream)) {
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      for (List<List<Object>> expected : batches) {
        assertThat(reader.loadNextBatch()).isTrue();
        // Arrow's validator takes every map for a list of the wrong type.
        root.getFieldVectors()
            .subList(0, TYPES.size() - 1)
            .forEach(vector -> vector.validateFull());
        List<String> found = new ArrayList<>();
        for (int row = 0; row < root.getRowCount(); row++) {
          List<Object> values = new ArrayList<>();
          for (DataType type : TYPES) {
            values.add(plain(type, root.getVector(values.size()).getObject(row)));
          }
          found.add(IcebergOracle.text(values));
        }
        assertThat(found).isEqualTo(expected.stream().map(IcebergOracle::text).toList());
      }
      assertThat(reader.loadNextBatch()).isFalse();
    }
  }

  private static Object plain(DataType type, Object value) {
    return value == null
        ? null
        : switch (type.kind()) {
          case UUID -> UUIDUtil.convert((byte[]) value);
          case DATE -> LocalDate.ofEpochDay((Integer) value);
          case TIME -> Micros.toTime((Long) value);
          case TIMESTAMPTZ -> Micros.toInstant((Long) value);
          case LIST ->
              ((List<?>) value).stream().map(element -> plain(type.child(0), element)).toList();
          case STRUCT ->
              IntStream.range(0, type.fields().size())
                  .mapToObj(
                      i ->
                          plain(
                              type.child(i), ((Map<?, ?>) value).get(type.fields().get(i).name())))
                  .toList();
          case MAP -> {
            Map<Object, Object> map = new LinkedHashMap<>();
            for (Object entry : (List<?>) value) {
              map.put(
                  ((Map<?, ?>) entry).get("key"),
                  plain(type.child(1), ((Map<?, ?>) entry).get("value")));
            }
            yield map;
          }
          default -> value;
        };
  }
}
