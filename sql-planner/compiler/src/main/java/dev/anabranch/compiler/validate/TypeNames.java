package dev.anabranch.compiler.validate;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.parse.query.SizedTypeName;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.type.TypeFamily;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCollectionTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlMapTypeNameSpec;
import org.apache.calcite.sql.SqlRowTypeNameSpec;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlUserDefinedTypeNameSpec;

/** The types that SQL's type names stand for. */
public final class TypeNames {
  /** What {@code DECIMAL} means with no precision. */
  private static final DataType PLAIN_DECIMAL = DataType.decimal(38, 9).as(Subtype.Form.NUMERIC);

  private static final Map<String, TypeKind> KINDS = kindsByName();

  private TypeNames() {}

  /** It may be an enum or a domain, or have such parts. */
  public static DataType of(SqlDataTypeSpec type, Namespace namespace) {
    boolean whole = type.getTypeNameSpec() instanceof SqlUserDefinedTypeNameSpec;
    return of(
        type,
        name ->
            namespace
                .type(name)
                .map(
                    declared -> {
                      if (!whole && declared.hasRules()) {
                        throw SqlState.NOT_SUPPORTED.error(
                            "The domain %s has rules, and is not supported within an array, a map or a struct.",
                            declared.name());
                      }
                      return declared.type();
                    }));
  }

  public static Optional<DeclaredType> domainOf(SqlDataTypeSpec type, Namespace namespace) {
    return type.getTypeNameSpec() instanceof SqlUserDefinedTypeNameSpec name
            && !KINDS.containsKey(name(name))
        ? namespace.type(name.getTypeName().names).filter(DeclaredType::isDomain)
        : Optional.empty();
  }

  /** {@code declared} finds an enum's or a domain's type by its name. */
  public static DataType of(
      SqlDataTypeSpec type, Function<List<String>, Optional<DataType>> declared) {
    return of(type.getTypeNameSpec(), declared);
  }

  /** Whether it is {@code DECIMAL} or {@code NUMERIC} with no precision. */
  public static boolean isPlainDecimal(SqlDataTypeSpec type) {
    return type.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic
        && basic.getPrecision() < 0
        && name(basic).equals("decimal");
  }

  public static String name(SqlTypeNameSpec type) {
    return Names.fold(String.join(".", type.getTypeName().names)).replace("pg_catalog.", "");
  }

  private static DataType of(
      SqlTypeNameSpec type, Function<List<String>, Optional<DataType>> declared) {
    if (type instanceof SqlCollectionTypeNameSpec list) {
      if (!name(list).equals("array")) {
        throw SqlState.NOT_SUPPORTED.error("MULTISET is not supported. Use ARRAY.");
      }
      return DataType.list(of(list.getElementTypeName(), declared));
    } else if (type instanceof SqlMapTypeNameSpec map) {
      return DataType.map(of(map.getKeyType(), declared), of(map.getValType(), declared));
    } else if (type instanceof SqlRowTypeNameSpec row) {
      return struct(row, declared);
    } else if (type instanceof SqlBasicTypeNameSpec basic) {
      return named(name(basic), basic.getPrecision(), basic.getScale());
    } else if (type instanceof SizedTypeName sized) {
      return named(name(sized), sized.length(), -1);
    }
    String name = name(type);
    return (KINDS.containsKey(name)
            ? Optional.<DataType>empty()
            : declared.apply(type.getTypeName().names))
        .orElseGet(() -> named(name, -1, -1));
  }

  private static DataType struct(
      SqlRowTypeNameSpec row, Function<List<String>, Optional<DataType>> declared) {
    List<Field> fields = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (int i = 0; i < row.getArity(); i++) {
      String name = row.getFieldNames().get(i).getSimple();
      if (!taken.add(Names.fold(name))) {
        throw SqlState.DUPLICATE_COLUMN.error("The struct has two fields named '%s'.", name);
      }
      fields.add(new Field(name, of(row.getFieldTypes().get(i), declared)));
    }
    return DataType.struct(fields);
  }

  /** A type with no parts, by its lower-case name; a precision or scale is negative if absent. */
  public static DataType named(String name, int precision, int scale) {
    TypeKind kind = KINDS.get(name);
    if (kind == null) {
      return other(name, precision);
    }
    return switch (kind.modifiers()) {
      case NONE ->
          kind.family() == TypeFamily.DATETIME && precision >= 0
              ? DataType.of(kind).withPrecision(Math.max(0, DataType.MAX_TIME_PLACES - precision))
              : DataType.of(kind);
      case LENGTH ->
          precision < 0
              ? DataType.of(kind == TypeKind.BINARY ? TypeKind.VARBINARY : kind)
              : new DataType(kind, length(precision), 0, List.of());
      case PRECISION_AND_SCALE ->
          precision < 0
              ? PLAIN_DECIMAL
              : DataType.decimal(precision, scale == Integer.MIN_VALUE ? 0 : scale);
    };
  }

  private static Map<String, TypeKind> kindsByName() {
    Map<String, TypeKind> kinds = new HashMap<>();
    for (TypeKind kind : TypeKind.values()) {
      if (kind != TypeKind.NULL && !kind.isContainer()) {
        kinds.put(Names.fold(kind.sqlName()), kind);
        kind.aliases().forEach(alias -> kinds.put(alias, kind));
      }
    }
    return Map.copyOf(kinds);
  }

  /** A name that no kind has. */
  private static DataType other(String name, int precision) {
    return switch (name) {
      case "json" -> DataType.JSON;
      case "jsonb" -> DataType.JSONB;
      case "smallint", "int2" -> DataType.INT.as(Subtype.Form.SMALLINT);
      case "tinyint" -> DataType.INT.as(Subtype.Form.TINYINT);
      case "char" -> DataType.varchar(precision < 0 ? 1 : length(precision)).as(Subtype.Form.CHAR);
      case "tsvector" -> DataType.VARCHAR;
      case "vector", "public.vector" -> DataType.list(DataType.REAL);
      case "bpchar" -> DataType.VARCHAR.as(Subtype.Form.CHAR);
      case "timetz", "time_tz", "time_with_local_time_zone" ->
          DataType.TIMETZ.withPrecision(named("time", precision, -1).precision());
      case "bit" -> DataType.varchar(precision < 0 ? 1 : bits(precision)).as(Subtype.Form.BIT);
      case "varbit" -> DataType.VARBIT.withPrecision(precision < 0 ? 0 : bits(precision));
      case "inet" -> DataType.INET;
      case "cidr" -> DataType.CIDR;
      case "variant",
          "geometry",
          "any",
          "money",
          "macaddr",
          "ipaddress",
          "xml",
          "point",
          "tsquery",
          "geography",
          "ltree",
          "line",
          "box",
          "circle",
          "polygon",
          "path",
          "hstore",
          "citext",
          "oid",
          "regclass",
          "daterange",
          "tsrange",
          "tstzrange",
          "int4range",
          "int8range",
          "numrange",
          "utinyint",
          "usmallint",
          "uinteger",
          "ubigint" ->
          throw SqlState.NOT_SUPPORTED.error(
              "The type %s is not supported.", name.toUpperCase(Locale.ROOT));
      default -> {
        if (name.startsWith("public.")
            && name.matches(".*(citext|hstore|ltree|geometry|geography)")) {
          yield other(name.substring("public.".length()), precision);
        }
        throw unknown(name);
      }
    };
  }

  /** Where a struct has the field of that name. */
  public static int fieldPosition(DataType struct, String name) {
    if (struct.kind() != TypeKind.STRUCT) {
      throw SqlState.TYPE_MISMATCH.error(
          "%s is not a struct, so it has no field '%s'.", struct, name);
    }
    List<String> names = struct.fields().stream().map(Field::name).toList();
    for (int i = 0; i < names.size(); i++) {
      if (Names.same(names.get(i), name)) {
        return i;
      }
    }
    throw SqlState.UNKNOWN_COLUMN.error(
        "%s has no field '%s'.%s", struct, name, Suggestions.didYouMean(name, names));
  }

  private static int bits(int declared) {
    if (declared > Failures.LONGEST_VALUE) {
      throw SqlState.INVALID_ARGUMENT.error(
          "A bit string has at most %d bits.", Failures.LONGEST_VALUE);
    }
    return length(declared);
  }

  private static int length(int declared) {
    if (declared == 0) {
      throw SqlState.INVALID_ARGUMENT.error("A type's length must be at least 1.");
    }
    return declared;
  }

  private static AnabranchException unknown(String name) {
    String common =
        "BOOLEAN INT INTEGER BIGINT REAL DOUBLE DECIMAL VARCHAR TEXT DATE TIME TIMESTAMP UUID";
    return SqlState.UNKNOWN_OBJECT.error(
        "There is no type '%s'.%s", name, Suggestions.didYouMean(name, List.of(common.split(" "))));
  }

  /** The type of this text, with any enum as the text that stores it. */
  public static DataType storedAs(String sql) {
    return of(Parser.columns("value " + sql).node(), name -> Optional.of(DataType.VARCHAR))
        .child(0);
  }
}
