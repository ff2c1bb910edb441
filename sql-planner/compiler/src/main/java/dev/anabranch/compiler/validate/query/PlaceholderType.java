package dev.anabranch.compiler.validate.query;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFamily;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelDataTypeFieldImpl;
import org.apache.calcite.rel.type.RelDataTypeImpl;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The only types that Calcite's validator sees: a row of named fields, to look names up in, and
 * {@link #ANY} for every value.
 */
final class PlaceholderType extends RelDataTypeImpl {
  static final PlaceholderType ANY = new PlaceholderType(null);

  private PlaceholderType(@Nullable List<RelDataTypeField> fields) {
    super(fields);
  }

  static PlaceholderType row(List<String> names) {
    List<RelDataTypeField> fields = new ArrayList<>(names.size());
    for (String name : names) {
      fields.add(new RelDataTypeFieldImpl(name, fields.size(), ANY));
    }
    return new PlaceholderType(fields);
  }

  @Override
  public SqlTypeName getSqlTypeName() {
    return isStruct() ? SqlTypeName.ROW : SqlTypeName.ANY;
  }

  /** Lets any condition pass Calcite's test for a boolean. Translation makes the real one. */
  @Override
  public RelDataTypeFamily getFamily() {
    return SqlTypeFamily.BOOLEAN;
  }

  @Override
  public boolean isNullable() {
    return true;
  }

  @Override
  protected void generateTypeString(StringBuilder text, boolean withDetail) {
    text.append(getSqlTypeName());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PlaceholderType that && Objects.equals(fieldList, that.fieldList);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(fieldList);
  }

  /** Makes only these types, and keeps them out of Calcite's JVM-wide caches. */
  static final class Factory extends SqlTypeFactoryImpl {
    Factory() {
      super(RelDataTypeSystem.DEFAULT);
    }

    @Override
    protected RelDataType canonize(
        StructKind kind, List<String> names, List<RelDataType> types, boolean nullable) {
      return row(names);
    }

    @Override
    public RelDataType createUnknownType() {
      return ANY;
    }

    @Override
    public RelDataType createSqlType(SqlTypeName name) {
      return ANY;
    }

    @Override
    public RelDataType createTypeWithNullability(RelDataType type, boolean nullable) {
      return type;
    }
  }
}
