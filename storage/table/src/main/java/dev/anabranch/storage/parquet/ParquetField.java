package dev.anabranch.storage.parquet;

import dev.anabranch.storage.parquet.decode.StoredType;
import dev.anabranch.storage.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a file, or a nested part of one, without the wrapper groups of lists and maps.
 *
 * @param id the field id, or {@link #NO_ID}
 * @param children as in {@code type}, but a map may lack its value
 * @param leaf absent for nested types
 */
public record ParquetField(
    String name,
    int id,
    DataType type,
    Depth depth,
    List<ParquetField> children,
    @Nullable Leaf leaf) {
  public static final int NO_ID = -1;

  /**
   * The thresholds that interpret an entry's Dremel levels for this field.
   *
   * @param repetition an entry with a higher repetition level continues the same value
   * @param exists the definition level from which there is a value, null or not
   * @param defined the definition level from which the value is not null
   */
  public record Depth(int repetition, int exists, int defined) {
    boolean startsValue(int repetitionLevel, int definitionLevel) {
      return repetitionLevel <= repetition && definitionLevel >= exists;
    }
  }

  /**
   * Where and how values are stored.
   *
   * @param chunk its position among the chunks of a row group
   * @param refusal why it cannot be read; null if it can
   */
  public record Leaf(int chunk, StoredType stored, @Nullable String refusal) {}
}
