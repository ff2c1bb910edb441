package dev.anabranch.jdbc.metadata;

import dev.anabranch.database.system.FunctionFacts;
import dev.anabranch.jdbc.value.JdbcType;
import dev.anabranch.storage.type.TypeFamily;
import dev.anabranch.storage.type.TypeKind;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The types and functions of the dialect. */
abstract class LanguageListings extends EmptyListings {
  @Override
  public ResultSet getTypeInfo() throws SQLException {
    MetadataRows listing =
        new MetadataRows(
            """
        TYPE_NAME DATA_TYPE:int PRECISION:int LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE:int
        CASE_SENSITIVE:boolean SEARCHABLE:int UNSIGNED_ATTRIBUTE:boolean FIXED_PREC_SCALE:boolean
        AUTO_INCREMENT:boolean LOCAL_TYPE_NAME MINIMUM_SCALE:int MAXIMUM_SCALE:int SQL_DATA_TYPE:int
        SQL_DATETIME_SUB:int NUM_PREC_RADIX:int""");
    for (TypeKind kind : TypeKind.values()) {
      // No column can have these.
      if (kind != TypeKind.NULL && kind.family() != TypeFamily.INTERVAL) {
        describeType(listing.add(), kind);
      }
    }
    return listing.result("DATA_TYPE");
  }

  private static void describeType(MetadataRows.Row out, TypeKind kind) {
    JdbcType type = JdbcType.of(JdbcType.widest(kind));
    String prefix = kind.jdbc().literalPrefix();
    String parameters =
        switch (kind.modifiers()) {
          case NONE -> null;
          case LENGTH -> "length";
          case PRECISION_AND_SCALE -> "precision,scale";
        };
    out.set("TYPE_NAME", JdbcType.nameOf(kind))
        .set("DATA_TYPE", type.code())
        .set("PRECISION", type.precision() == 0 ? null : type.precision())
        .set("LITERAL_PREFIX", prefix)
        .set("LITERAL_SUFFIX", prefix == null ? null : "'")
        .set("CREATE_PARAMS", parameters)
        .set("NULLABLE", typeNullable)
        .set("CASE_SENSITIVE", kind == TypeKind.VARCHAR)
        .set("SEARCHABLE", kind == TypeKind.VARCHAR ? typeSearchable : typePredBasic)
        .set("UNSIGNED_ATTRIBUTE", false)
        .set("FIXED_PREC_SCALE", kind == TypeKind.DECIMAL)
        .set("AUTO_INCREMENT", kind.isInteger())
        .set("MINIMUM_SCALE", type.scale())
        .set("MAXIMUM_SCALE", kind == TypeKind.DECIMAL ? type.precision() : type.scale())
        .set("NUM_PREC_RADIX", type.isSigned() ? 10 : null);
  }

  /** Built-in functions are in no schema, and can be called in all of them. */
  @Override
  public ResultSet getFunctions(
      @Nullable String catalog, @Nullable String schema, @Nullable String pattern)
      throws SQLException {
    MetadataRows listing =
        new MetadataRows(
            "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:int SPECIFIC_NAME");
    NameFilter wanted = NameFilter.like(pattern);
    for (FunctionFacts function : FunctionFacts.all()) {
      if (wanted.matches(function.name())) {
        listing
            .add()
            .set("FUNCTION_NAME", function.name())
            .set("REMARKS", function.comment())
            .set("FUNCTION_TYPE", function.returnsTable() ? functionReturnsTable : functionNoTable)
            .set("SPECIFIC_NAME", function.name());
      }
    }
    return listing.result();
  }
}
