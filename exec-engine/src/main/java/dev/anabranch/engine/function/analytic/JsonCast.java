package dev.anabranch.engine.function.analytic;

import com.fasterxml.jackson.databind.JsonNode;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.JsonText;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.cast.ValueCast;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON as a value of a nested type. A struct takes its fields by name, leaves a missing one
 * null, and ignores other keys.
 */
public final class JsonCast {
  private static final String NAME = "json as";

  private final ValueCast scalars;
  private final boolean lenient;

  /** What becomes of a part that does not fit its type. */
  public enum Mismatch {
    ERROR,
    NULL_PART,
    NULL_WHOLE
  }

  private JsonCast(ZoneId zone, boolean lenient) {
    this.scalars = new ValueCast(Expr.Cast.Mode.EXPLICIT, zone);
    this.lenient = lenient;
  }

  public static Expr call(Expr json, DataType type, Mismatch mismatch) {
    return new Expr.Call(
        NAME, List.of(json, new Expr.Literal(mismatch.name(), DataType.VARCHAR)), type);
  }

  static void declare(Family family) {
    family.scalar(NAME, "").row("varchar, varchar -> any", JsonCast::read);
  }

  private static @Nullable Object read(Row row) {
    Mismatch mismatch = Mismatch.valueOf(row.string(1));
    try {
      return new JsonCast(row.context().zone(), mismatch == Mismatch.NULL_PART)
          .part(JsonText.parse(row.string(0)), row.returnType());
    } catch (AnabranchException e) {
      if (mismatch == Mismatch.NULL_WHOLE) {
        return null;
      }
      throw e;
    }
  }

  private @Nullable Object part(JsonNode node, DataType type) {
    try {
      return node.isNull() || node.isMissingNode() ? null : convert(node, type);
    } catch (AnabranchException e) {
      if (lenient) {
        return null;
      }
      throw e;
    }
  }

  private @Nullable Object convert(JsonNode node, DataType type) {
    TypeKind kind = type.kind();
    if (kind == TypeKind.LIST && node.isArray()) {
      return node.valueStream().map(element -> part(element, type.child(0))).toList();
    } else if (kind == TypeKind.STRUCT && node.isObject()) {
      return type.fields().stream()
          .map(field -> part(member(node, field.name()), field.type()))
          .toList();
    } else if (kind == TypeKind.MAP && node.isObject()) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      node.properties()
          .forEach(entry -> entries.put(entry.getKey(), part(entry.getValue(), type.child(1))));
      return scalars.convert(entries, DataType.map(DataType.VARCHAR, type.child(1)), type);
    } else if (kind == TypeKind.VARCHAR || (!kind.isNested() && node.isValueNode())) {
      return scalars.convert(
          type.isJson() ? node.toString() : JsonText.text(node), DataType.VARCHAR, type);
    }
    throw SqlState.INVALID_CAST.error(
        "'%s' is not a valid %s.", Failures.shorten(node.toString()), type);
  }

  /** A key of the very spelling wins over one in another case. */
  private static JsonNode member(JsonNode object, String name) {
    return object.has(name)
        ? object.path(name)
        : object
            .propertyStream()
            .filter(entry -> Names.same(entry.getKey(), name))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(object.path(name));
  }
}
