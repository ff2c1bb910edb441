package dev.anabranch.compiler.validate.query;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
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

/** One of our types, or a row of them, as Calcite's validator holds it. */
final class SqlType extends RelDataTypeImpl {
  /** For what takes its type from its place: text, nulls, parameters and subqueries. */
  static final SqlType OPEN = new SqlType(null, null);

  private final @Nullable DataType type;

  private SqlType(@Nullable DataType type, @Nullable List<RelDataTypeField> fields) {
    super(fields);
    this.type = type;
  }

  static SqlType of(@Nullable DataType type) {
    return type == null || type.kind() == TypeKind.NULL ? OPEN : new SqlType(type, null);
  }

  static SqlType row(List<String> names, List<? extends RelDataType> types) {
    List<RelDataTypeField> fields = new ArrayList<>(names.size());
    for (int i = 0; i < names.size(); i++) {
      fields.add(new RelDataTypeFieldImpl(names.get(i), i, types.get(i)));
    }
    return new SqlType(null, fields);
  }

  /** Null if the type is open. */
  static @Nullable DataType unwrap(RelDataType type) {
    return type instanceof SqlType ours ? ours.type : null;
  }

  @Override
  public SqlTypeName getSqlTypeName() {
    return isStruct() ? SqlTypeName.ROW : SqlTypeName.ANY;
  }

  /** Calcite asks only whether a condition is boolean, as an open type may turn out to be. */
  @Override
  public RelDataTypeFamily getFamily() {
    return type == null || type.kind() == TypeKind.BOOLEAN ? SqlTypeFamily.BOOLEAN : this;
  }

  @Override
  public boolean isNullable() {
    return true;
  }

  @Override
  protected void generateTypeString(StringBuilder text, boolean withDetail) {
    text.append(type == null ? "UNKNOWN" : type);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SqlType that
        && Objects.equals(type, that.type)
        && Objects.equals(fieldList, that.fieldList);
  }

  @Override
  public int hashCode() {
    return Objects.hash(type, fieldList);
  }

  /** Makes rows of our types, and keeps them out of Calcite's JVM-wide caches. */
  static final class Factory extends SqlTypeFactoryImpl {
    Factory() {
      super(RelDataTypeSystem.DEFAULT);
    }

    @Override
    protected RelDataType canonize(
        StructKind kind, List<String> names, List<RelDataType> types, boolean nullable) {
      return row(names, types);
    }

    @Override
    public RelDataType createUnknownType() {
      return OPEN;
    }

    @Override
    public RelDataType createSqlType(SqlTypeName name) {
      return name == SqlTypeName.BOOLEAN ? of(DataType.BOOLEAN) : OPEN;
    }

    @Override
    public RelDataType createTypeWithNullability(RelDataType type, boolean nullable) {
      return type;
    }
  }
}
