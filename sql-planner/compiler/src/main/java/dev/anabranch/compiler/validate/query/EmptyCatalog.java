package dev.anabranch.compiler.validate.query;

import java.util.List;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.validate.SqlMoniker;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Tables reach the validator through its scopes, and operators in the calls that it is given, so it
 * needs a catalog only to learn that names ignore case.
 */
final class EmptyCatalog implements SqlValidatorCatalogReader, SqlOperatorTable {
  @Override
  public void lookupOperatorOverloads(
      SqlIdentifier name,
      @Nullable SqlFunctionCategory category,
      SqlSyntax syntax,
      List<SqlOperator> found,
      SqlNameMatcher matcher) {}

  @Override
  public List<SqlOperator> getOperatorList() {
    return List.of();
  }

  @Override
  public SqlNameMatcher nameMatcher() {
    return SqlNameMatchers.withCaseSensitive(false);
  }

  @Override
  public @Nullable SqlValidatorTable getTable(List<String> names) {
    return null;
  }

  @Override
  public @Nullable RelDataType getNamedType(SqlIdentifier name) {
    return null;
  }

  @Override
  public List<SqlMoniker> getAllSchemaObjectNames(List<String> names) {
    return List.of();
  }

  @Override
  public List<List<String>> getSchemaPaths() {
    return List.of();
  }

  @Deprecated
  @Override
  public @Nullable RelDataTypeField field(RelDataType row, String name) {
    return nameMatcher().field(row, name);
  }

  @Deprecated
  @Override
  public boolean matches(String left, String right) {
    return nameMatcher().matches(left, right);
  }

  @Deprecated
  @Override
  public boolean isCaseSensitive() {
    return false;
  }

  @Override
  public RelDataType createTypeFromProjection(RelDataType type, List<String> columns) {
    throw new UnsupportedOperationException();
  }

  @Override
  public CalciteSchema getRootSchema() {
    throw new UnsupportedOperationException();
  }

  @Override
  public CalciteConnectionConfig getConfig() {
    return CalciteConnectionConfig.DEFAULT;
  }

  @Override
  public <C> @Nullable C unwrap(Class<C> wanted) {
    return null;
  }
}
