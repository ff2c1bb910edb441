package dev.anabranch.engine.function.operator;

import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.JsonText;
import dev.anabranch.engine.function.Jsonb;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.cast.IpAddress;
import dev.anabranch.engine.function.cast.ZonedTimes;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Subtype;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The order of the types, such as enums and JSONB, that are stored as text and do not sort as such.
 */
public final class DeclaredOrder {
  /** The planner's own: a value that sorts as its argument does. */
  public static final String SORT_KEY = "sort key";

  private DeclaredOrder() {}

  static void declare(Family family) {
    family.scalar(SORT_KEY, "").row("any -> varbinary", row -> sortKey(row.string(0), row.type(0)));
    family
        .scalar("enum_range", "All values of the argument's enum, in their order.")
        .shows("enum_range(CAST(NULL AS mood))", "[sad, ok]")
        .seesNulls()
        .row("T -> array<T>", DeclaredOrder::labels)
        .converting(DeclaredOrder::requireEnum);
    family
        .scalar("enum_first", "The first value of the argument's enum.")
        .shows("enum_first(CAST(NULL AS mood))", "sad")
        .seesNulls()
        .row("T -> T", row -> labels(row).stream().findFirst().orElse(null))
        .converting(DeclaredOrder::requireEnum);
    family
        .scalar("enum_last", "The last value of the argument's enum.")
        .shows("enum_last(CAST(NULL AS mood))", "ok")
        .seesNulls()
        .row("T -> T", row -> labels(row).stream().reduce((earlier, later) -> later).orElse(null))
        .converting(DeclaredOrder::requireEnum);
  }

  private static byte[] sortKey(String stored, DataType type) {
    return switch (type.form()) {
      case ENUM ->
          ByteBuffer.allocate(Integer.BYTES)
              .putInt(type.subtype().labels().indexOf(stored))
              .array();
      case JSONB -> Jsonb.sortKey(JsonText.parse(stored));
      case TIMETZ -> ZonedTimes.sortKey(stored);
      case INET, CIDR -> IpAddress.parse(stored).sortKey();
      default -> throw SqlState.unexpected(type.form());
    };
  }

  private static List<String> labels(Row row) {
    return row.type(0).subtype().labels();
  }

  private static List<DataType> requireEnum(List<DataType> types) {
    if (types.get(0).form() != Subtype.Form.ENUM) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "The argument must be of an enum, not %s.", types.get(0));
    }
    return types;
  }

  /** Whether the type, or a part of it, has such an order. */
  public static boolean appliesTo(DataType type) {
    return type.hasOwnOrder() || type.fields().stream().anyMatch(part -> appliesTo(part.type()));
  }
}
