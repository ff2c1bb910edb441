package dev.anabranch.storage.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.ValueText;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * How an erased row is known again: by two salted hashes of 64 bits, its key's and its mark's.
 *
 * <pre>
 *                               key            mark
 *  with a primary key           that key       the columns that the condition tests
 *  if it tests just that key    that key       the whole row
 *  with none                    the whole row  the columns that the condition tests
 * </pre>
 *
 * @param salt the same in each warehouse that has the table, so that they can compare erasures
 * @param table the id of the version whose columns these are
 * @param keyed whether {@code key} is a primary key
 * @param testsKey whether the condition's columns are those of {@code key}
 */
public record RowDigest(
    String salt, String table, List<Part> key, List<Part> mark, boolean keyed, boolean testsKey) {
  /** A search hashes every row of a table. */
  private static final ThreadLocal<MessageDigest> SHA_256 =
      ThreadLocal.withInitial(DigestUtils::getSha256Digest);

  /** A column. */
  public record Part(int fieldId, String name) {}

  /** {@code tested} are the positions of the columns that the condition reads. */
  public static RowDigest of(String salt, VersionedTable table, List<Integer> tested) {
    List<Part> all =
        table.schema().columns().stream().map(one -> new Part(one.fieldId(), one.name())).toList();
    List<Part> primary =
        table.shape().key().stream()
            .map(id -> new Part(id, table.schema().findField(id).name()))
            .toList();
    List<Part> key = primary.isEmpty() ? all : primary;
    List<Part> read = tested.stream().sorted().map(all::get).toList();
    boolean testsKey = read.isEmpty() || Set.copyOf(read).equals(Set.copyOf(key));
    return new RowDigest(
        salt, table.entry().id(), key, testsKey ? all : read, !primary.isEmpty(), testsKey);
  }

  /** The positions of the key's columns in any version of the table; empty if it lacks one. */
  public List<Integer> keyIn(VersionedTable version) {
    List<Integer> named = positionsOf(key, version);
    List<Integer> own = version.shape().key();
    // Columns that were renamed, in a table that was then rebuilt.
    return named.isEmpty() && keyed && own.size() == key.size()
        ? own.stream()
            .map(id -> version.schema().columns().indexOf(version.schema().findField(id)))
            .toList()
        : named;
  }

  /** The same for the mark. */
  public List<Integer> markIn(VersionedTable version) {
    return positionsOf(mark, version);
  }

  private List<Integer> positionsOf(List<Part> parts, VersionedTable version) {
    List<Integer> found = parts.stream().map(part -> positionOf(part, version)).toList();
    return found.contains(-1) ? List.of() : found;
  }

  private int positionOf(Part part, VersionedTable version) {
    List<NestedField> columns = version.schema().columns();
    List<Integer> ids = columns.stream().map(NestedField::fieldId).toList();
    Map<Integer, Integer> successors = version.definition().successors();
    return Stream.iterate(part.fieldId(), Objects::nonNull, successors::get)
        .limit(version.entry().id().equals(table) ? successors.size() + 1L : 0)
        .filter(ids::contains)
        .findFirst()
        .map(ids::indexOf)
        .orElseGet(
            () ->
                columns.stream()
                    .map(one -> Names.fold(one.name()))
                    .toList()
                    .indexOf(Names.fold(part.name())));
  }

  /** The hash of a row's values at these positions; null if there are none. */
  public @Nullable Long hash(List<Integer> positions, IntFunction<@Nullable String> row) {
    if (positions.isEmpty()) {
      return null;
    }
    StringBuilder all = new StringBuilder();
    for (int position : positions) {
      String text = row.apply(position);
      all.append(text == null ? "-" : text.length() + ":" + text);
    }
    return hash(all.toString());
  }

  public long hash(String text) {
    return ByteBuffer.wrap(SHA_256.get().digest((salt + text).getBytes(UTF_8))).getLong();
  }

  public static @Nullable String textOf(Vector values, int row) {
    return plain(ValueText.of(values, row, ZoneOffset.UTC), values.type());
  }

  public static @Nullable String textOf(@Nullable Object value, DataType type) {
    return value == null ? null : plain(ValueText.of(value, type, ZoneOffset.UTC), type);
  }

  /** Values are hashed as text, since a column's type may change. */
  private static @Nullable String plain(@Nullable String text, DataType type) {
    return text != null && type.kind() == TypeKind.DECIMAL
        ? new BigDecimal(text).stripTrailingZeros().toPlainString()
        : text;
  }
}
