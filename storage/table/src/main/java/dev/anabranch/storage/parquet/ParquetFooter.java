package dev.anabranch.storage.parquet;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.parquet.decode.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/**
 * A file's parsed footer. It is immutable, so threads share it.
 *
 * @param size the bytes that it takes in the file
 */
public record ParquetFooter(
    List<ParquetField> columns, List<RowGroup> rowGroups, long rows, int size) {
  private static final int MAX_SIZE = 256 << 20;
  private static final int FIRST_READ = 64 << 10;
  private static final int MAGIC = 4;
  private static final int TRAILER = Integer.BYTES + MAGIC;

  public static ParquetFooter read(FileBytes file) {
    try {
      return parse(file);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw ParquetErrors.explain(file.name(), "its footer", e);
    }
  }

  private static ParquetFooter parse(FileBytes file) throws IOException {
    byte[] tail = tail(file, (int) Math.min(file.length(), FIRST_READ));
    String magic =
        tail.length < MAGIC + TRAILER ? "" : new String(tail, tail.length - MAGIC, MAGIC, US_ASCII);
    if (magic.equals("PARE")) {
      throw encrypted(file);
    }
    if (!magic.equals("PAR1")) {
      throw SqlState.DAMAGED_FILE.error(
          "The file %s is not a Parquet file, or it was cut short: it has no Parquet footer.",
          file.name());
    }
    int size = Bytes.intAt(tail, tail.length - TRAILER);
    check(size > 0 && size <= file.length() - MAGIC - TRAILER, "it is longer than the file");
    if (size > MAX_SIZE) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "The footer of the Parquet file %s is over the limit of 256 MB.", file.name());
    }
    int needed = (int) Math.min(file.length(), FooterChecksum.SIZE + size + TRAILER);
    if (needed > tail.length) {
      tail = tail(file, needed);
    }
    int start = tail.length - TRAILER - size;
    boolean sealed = FooterChecksum.verify(tail, start, size);
    FileMetaData metadata =
        Util.readFileMetaData(new ByteArrayInputStream(tail, start, size), size);
    if (metadata.isSetEncryption_algorithm()) {
      throw encrypted(file);
    }
    ParquetSchema schema = new ParquetSchema(metadata.getSchema());
    List<RowGroup> groups = new ArrayList<>();
    long rows = 0;
    for (org.apache.parquet.format.RowGroup group : metadata.getRow_groups()) {
      check(group.getNum_rows() >= 0, "a row group has a negative size");
      check(group.getColumnsSize() == schema.leafCount(), "a row group does not fit the schema");
      if (group.getNum_rows() > Integer.MAX_VALUE) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "A row group of the Parquet file %s is over the limit of 2^31 rows.", file.name());
      }
      if (group.getNum_rows() > 0) {
        groups.add(new RowGroup(metadata, group, rows, file.length() - TRAILER - size, sealed));
        rows += group.getNum_rows();
      }
    }
    // One early writer left the total at zero.
    check(metadata.getNum_rows() == rows || metadata.getNum_rows() == 0, "it miscounts its rows");
    return new ParquetFooter(schema.columns(), List.copyOf(groups), rows, size);
  }

  private static RuntimeException encrypted(FileBytes file) {
    return SqlState.NOT_SUPPORTED.error(
        "The Parquet file %s is encrypted, which is not supported.", file.name());
  }

  private static byte[] tail(FileBytes file, int length) {
    byte[] tail = new byte[length];
    if (length > 0) {
      file.read(file.length() - length, tail, 0, length);
    }
    return tail;
  }
}
