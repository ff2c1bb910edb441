package dev.anabranch.storage.tail;

import dev.anabranch.storage.type.DataType;
import java.util.List;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What all segments of a tail have in common.
 *
 * @param manifestList of the snapshot that the tail follows; null if the table had none
 * @param schema the columns of its rows
 * @param types those columns in SQL's types
 */
public record TailBase(@Nullable String manifestList, Schema schema, List<DataType> types) {}
