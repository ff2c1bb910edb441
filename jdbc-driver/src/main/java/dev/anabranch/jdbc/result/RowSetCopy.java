package dev.anabranch.jdbc.result;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.util.List;
import javax.sql.RowSet;
import org.jspecify.annotations.Nullable;

/**
 * Shows a row set's {@code populate} each instant as a {@code TIMESTAMP}, as PostgreSQL's driver
 * shows it to everyone.
 *
 * <p>The JDK's {@code CachedRowSet} gives a {@code Timestamp} only if the column's type was {@code
 * Types.TIMESTAMP} and {@code getObject(int)} returned one. It makes the same calls as any program,
 * which must get JDBC's {@code OffsetDateTime}, so only the stack tells the two apart.
 */
final class RowSetCopy {
  /** Leaves room for the proxies of pools and tracers. */
  private static final int FRAMES = 24;

  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private final List<ResultColumn> columns;

  /** Whether a row set has asked for the columns. Until then, reading a value walks no stack. */
  private boolean begun;

  RowSetCopy(List<ResultColumn> columns) {
    this.columns = columns;
  }

  List<ResultColumn> columnsForCaller() {
    if (columns.stream().noneMatch(RowSetCopy::isInstant) || !isPopulating()) {
      return columns;
    }
    begun = true;
    return columns.stream()
        .map(column -> isInstant(column) ? asTimestamp(column) : column)
        .toList();
  }

  @Nullable Object forCaller(@Nullable Object value) {
    return begun && value instanceof OffsetDateTime time && isPopulating()
        ? Timestamp.from(time.toInstant())
        : value;
  }

  private static boolean isInstant(ResultColumn column) {
    return column.type().kind() == TypeKind.TIMESTAMPTZ;
  }

  private static ResultColumn asTimestamp(ResultColumn column) {
    return new ResultColumn(column.label(), DataType.TIMESTAMP, column.nullable(), column.origin());
  }

  private static boolean isPopulating() {
    return STACK.walk(
        frames ->
            frames
                .limit(FRAMES)
                .anyMatch(
                    frame ->
                        RowSet.class.isAssignableFrom(frame.getDeclaringClass())
                            && frame.getMethodName().equals("populate")));
  }
}
