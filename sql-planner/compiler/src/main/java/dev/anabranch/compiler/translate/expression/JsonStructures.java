package dev.anabranch.compiler.translate.expression;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.TypeNames;
import dev.anabranch.engine.function.JsonText;
import dev.anabranch.engine.function.analytic.JsonCast;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** {@code from_json}, and casts of JSON to a struct, an array or a map. */
final class JsonStructures {
  private static final Pattern ONE_TYPE =
      Pattern.compile("(?is)(array|list|map|struct|row)\\s*[<(].*|\\w+(\\([\\d, ]*\\))?(\\[])+");

  private JsonStructures() {}

  static Expr cast(Expr json, DataType type, Expr.Cast.Mode mode) {
    return JsonCast.call(
        json,
        type,
        mode == Expr.Cast.Mode.TRY ? JsonCast.Mismatch.NULL_WHOLE : JsonCast.Mismatch.ERROR);
  }

  static Expr fromJson(List<Expr> arguments, ExpressionScope scope) {
    if (arguments.size() != 2
        || !(scope.conversions().inline(arguments.get(1)) instanceof Literal literal
            && literal.value() instanceof String schema)) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "'from_json' takes JSON and a constant type, as in from_json(j, 'id INT, tags ARRAY<VARCHAR>').");
    }
    Expr json = arguments.get(0);
    if (json.type().kind() == TypeKind.NULL) {
      json = scope.conversions().convert(json, DataType.VARCHAR);
    } else if (json.type().kind() != TypeKind.VARCHAR) {
      throw SqlState.TYPE_MISMATCH.error("'from_json' reads JSON or text, not %s.", json.type());
    }
    DataType type = typeOf(schema.strip());
    return JsonCast.call(json, type, JsonCast.Mismatch.NULL_PART);
  }

  /** Spark's list of fields, a type, or DuckDB's JSON whose leaves are types. */
  private static DataType typeOf(String schema) {
    if (schema.startsWith("{") || schema.startsWith("[")) {
      return parse(spelling(JsonText.parse(schema)));
    }
    return parse(ONE_TYPE.matcher(schema).matches() ? schema : "STRUCT<" + schema + ">");
  }

  private static String spelling(JsonNode shape) {
    if (shape.isObject()) {
      return shape
          .propertyStream()
          .map(field -> Names.quote(field.getKey()) + " " + spelling(field.getValue()))
          .collect(joining(", ", "STRUCT<", ">"));
    }
    return shape.isArray() && shape.size() == 1
        ? "ARRAY<" + spelling(shape.path(0)) + ">"
        : shape.asText();
  }

  private static DataType parse(String type) {
    return TypeNames.of(Parser.columns("value " + type).node(), name -> Optional.empty()).child(0);
  }
}
