package dev.anabranch.storage.scan.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.source.ScanCounters;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The file beside a data file that holds one key's {@link IndexEntries}: blocks, and then a
 * directory with each block's first entry and checksum. Its name and its length follow from the
 * data file's manifest entry, so a look-up reads the directory and one block, and asks nothing
 * else.
 */
public final class IndexFile {
  private static final Pattern NAME = Pattern.compile("(.+)\\.[0-9]+(-[0-9]+)*\\.keys");
  private static final int BLOCK_ENTRIES = 2048;
  private static final int DIRECTORY_BYTES_PER_BLOCK = Long.BYTES + Integer.BYTES;

  /** What the directory says of each block. */
  static final class Directory {
    private final long[] firstEntries;
    private final int[] checksums;

    private Directory(int blocks) {
      this.firstEntries = new long[blocks];
      this.checksums = new int[blocks];
    }

    int blocks() {
      return firstEntries.length;
    }

    long[] firstEntries() {
      return firstEntries;
    }
  }

  private final String location;
  private final int rows;
  private final int blocks;
  private final byte[] subject;

  IndexFile(DataFile file, List<NestedField> key) {
    this.location =
        key.stream()
            .map(field -> "" + field.fieldId())
            .collect(joining("-", file.location() + ".", ".keys"));
    this.rows = Math.toIntExact(file.recordCount());
    this.blocks = (rows - 1) / BLOCK_ENTRIES + 1;
    // Widening a date to a timestamp is the one change of type that changes a value's hash.
    String dates =
        key.stream()
            .map(field -> field.type().typeId() == TypeID.DATE ? "d" : "-")
            .collect(joining());
    this.subject = (name() + " " + file.fileSizeInBytes() + " " + dates).getBytes(UTF_8);
  }

  /** The data file that an index file belongs to; any other file's key or location as it is. */
  public static String dataFileOf(String keyOrLocation) {
    if (!keyOrLocation.endsWith(".keys")) {
      return keyOrLocation;
    }
    Matcher name = NAME.matcher(keyOrLocation);
    return name.matches() ? name.group(1) : keyOrLocation;
  }

  String location() {
    return location;
  }

  private String name() {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  void write(long[] entries, OutputStream out) throws IOException {
    byte[] directoryBytes = new byte[directorySize()];
    byte[] blockBytes = new byte[BLOCK_ENTRIES * Long.BYTES];
    ByteBuffer directory = littleEndian(directoryBytes);
    ByteBuffer block = littleEndian(blockBytes);
    for (int from = 0; from < rows; from += BLOCK_ENTRIES) {
      int count = Math.min(BLOCK_ENTRIES, rows - from);
      block.asLongBuffer().put(entries, from, count);
      out.write(blockBytes, 0, count * Long.BYTES);
      directory.putLong(entries[from]).putInt(checksum(block, 0, count * Long.BYTES));
    }
    directory.putInt(checksum(directory, 0, directory.position()));
    out.write(directoryBytes);
  }

  /** Null if the file is missing or damaged. */
  @Nullable Directory readDirectory(KeyContext context) {
    ByteBuffer bytes = read(context, (long) rows * Long.BYTES, directorySize());
    int end = directorySize() - Integer.BYTES;
    if (bytes == null || bytes.getInt(end) != checksum(bytes, 0, end)) {
      return null;
    }
    Directory directory = new Directory(blocks);
    for (int block = 0; block < blocks; block++) {
      directory.firstEntries[block] = bytes.getLong();
      directory.checksums[block] = bytes.getInt();
    }
    return directory;
  }

  /** Null if the file is missing or damaged. */
  long @Nullable [][] readBlocks(KeyContext context, Directory directory, int first, int count) {
    int from = first * BLOCK_ENTRIES;
    int total = Math.min(count * BLOCK_ENTRIES, rows - from);
    ByteBuffer bytes = read(context, (long) from * Long.BYTES, total * Long.BYTES);
    if (bytes == null) {
      return null;
    }
    long[][] read = new long[count][];
    LongBuffer entries = bytes.asLongBuffer();
    for (int i = 0; i < count; i++) {
      read[i] = new long[Math.min(BLOCK_ENTRIES, entries.remaining())];
      int sum = checksum(bytes, entries.position() * Long.BYTES, read[i].length * Long.BYTES);
      if (sum != directory.checksums[first + i]) {
        return null;
      }
      entries.get(read[i]);
    }
    return read;
  }

  private @Nullable ByteBuffer read(KeyContext context, long position, int length) {
    byte[] bytes = new byte[length];
    try (FileBytes file =
        context.files().open(location, (long) rows * Long.BYTES + directorySize())) {
      file.read(position, bytes, 0, length);
    } catch (AnabranchException e) {
      if (e.state() == SqlState.MISSING_FILE || e.state() == SqlState.DAMAGED_FILE) {
        return null;
      }
      throw e;
    }
    context.counters().addRead(ScanCounters.Unit.BYTES, length);
    return littleEndian(bytes);
  }

  private int directorySize() {
    return blocks * DIRECTORY_BYTES_PER_BLOCK + Integer.BYTES;
  }

  /** Covers what the index is of, so that another file's index does not pass for this one's. */
  private int checksum(ByteBuffer bytes, int offset, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(subject);
    checksum.update(bytes.slice(offset, length));
    return (int) checksum.getValue();
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
