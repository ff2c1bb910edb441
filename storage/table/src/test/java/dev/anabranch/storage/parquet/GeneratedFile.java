package dev.anabranch.storage.parquet;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** Seeded rows of every type and every spelling of nesting, written by parquet-java. */
final class GeneratedFile {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          """
          message m {
            required int32 i; optional int64 l; optional boolean b; required boolean flag;
            optional float f; required double d; optional int96 legacy_time;
            optional binary s (STRING); required binary raw; optional fixed_len_byte_array(3) fixed;
            optional int32 u32 (INTEGER(32,false)); optional int64 u64 (INTEGER(64,false));
            optional int32 day (DATE); optional int32 ms (TIME(MILLIS,true));
            optional int64 ns (TIME(NANOS,false)); optional int64 at_ms (TIMESTAMP(MILLIS,true));
            optional int64 at_ns (TIMESTAMP(NANOS,false));
            optional fixed_len_byte_array(2) half (FLOAT16); optional fixed_len_byte_array(16) id (UUID);
            optional fixed_len_byte_array(13) wide (DECIMAL(30,4)); optional binary var (DECIMAL(38,1));
            optional group point { optional int32 x; required group in { optional binary y (STRING); } }
            optional group modern (LIST) { repeated group list { optional group element (LIST) {
              repeated group list { optional binary element (STRING); } } } }
            optional group two_level (LIST) { repeated int32 element; }
            required group avro (LIST) { repeated group array { optional double only; } }
            optional group thrift (LIST) { repeated group thrift_tuple { required int64 only; } }
            repeated group bare { optional boolean a; repeated int64 b; }
            optional group map (MAP) { repeated group key_value {
              required int32 key; optional group value { optional fixed_len_byte_array(13) v (DECIMAL(30,4)); } } }
          }
          """);

  private final Random random;
  private final double nullShare;
  private int variety;

  GeneratedFile(long seed) {
    this.random = new Random(seed);
    this.nullShare = new double[] {0, 0.05, 0.5, 0.97}[(int) (seed % 4)];
  }

  void write(Path file, int rows, UnaryOperator<ExampleParquetWriter.Builder> options)
      throws IOException {
    try (ParquetWriter<Group> writer =
        options
            .apply(ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(SCHEMA))
            .build()) {
      for (int row = 0; row < rows; row++) {
        // Few values at first, so that dictionaries pay off before they overflow.
        variety = row % 400 < 250 ? 1 + row % 400 / 40 : Integer.MAX_VALUE;
        writer.write(fill(new SimpleGroup(SCHEMA)));
      }
    }
  }

  private Group fill(Group group) {
    for (Type field : group.getType().getFields()) {
      int count =
          switch (field.getRepetition()) {
            case REQUIRED -> 1;
            case OPTIONAL -> random.nextDouble() < nullShare ? 0 : 1;
            case REPEATED -> random.nextInt(4);
          };
      for (int i = 0; i < count; i++) {
        if (field.isPrimitive()) {
          add(group, field.asPrimitiveType(), new Random(random.nextInt(variety) * 7919L));
        } else {
          fill(group.addGroup(field.getName()));
        }
      }
    }
    return group;
  }

  private static void add(Group group, PrimitiveType type, Random source) {
    String name = type.getName();
    long number =
        switch (name) {
          case "ms" -> source.nextInt(86_400_000);
          case "ns" -> source.nextLong(86_400_000_000_000L);
          case "at_ms" -> source.nextLong() >> 20;
          default -> source.nextLong() >> source.nextInt(64);
        };
    switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> group.add(name, number < 0);
      case INT32 -> group.add(name, (int) number);
      case INT64 -> group.add(name, number);
      case FLOAT -> group.add(name, Float.intBitsToFloat((int) number));
      case DOUBLE -> group.add(name, Double.longBitsToDouble(number));
      case INT96 ->
          group.add(
              name, new NanoTime(2_400_000 + source.nextInt(99_999), source.nextLong(1L << 46)));
      case FIXED_LEN_BYTE_ARRAY -> group.add(name, bytes(source, type.getTypeLength()));
      case BINARY ->
          group.add(
              name,
              name.equals("raw") || name.equals("var")
                  ? bytes(source, 1 + source.nextInt(15))
                  : Binary.fromString(number % 5 == 0 ? "" : "é" + number));
    }
  }

  private static Binary bytes(Random source, int length) {
    byte[] bytes = new byte[length];
    source.nextBytes(bytes);
    return Binary.fromConstantByteArray(bytes);
  }
}
