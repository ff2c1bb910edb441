package dev.anabranch.jdbc.connection;

import dev.anabranch.jdbc.call.PlainWrapper;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.value.JdbcType;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/** The types that a statement's parameters are cast to. */
public record ParametersMetaData(List<JdbcType> types) implements ParameterMetaData, PlainWrapper {
  private JdbcType type(int parameter) throws SQLException {
    SqlErrors.checkIndex(parameter, types.size(), "parameter");
    return types.get(parameter - 1);
  }

  @Override
  public int getParameterCount() {
    return types.size();
  }

  @Override
  public int getParameterType(int parameter) throws SQLException {
    return type(parameter).code();
  }

  @Override
  public String getParameterTypeName(int parameter) throws SQLException {
    return type(parameter).name();
  }

  @Override
  public String getParameterClassName(int parameter) throws SQLException {
    return type(parameter).javaClass().getName();
  }

  @Override
  public int getPrecision(int parameter) throws SQLException {
    return type(parameter).precision();
  }

  @Override
  public int getScale(int parameter) throws SQLException {
    return type(parameter).scale();
  }

  @Override
  public boolean isSigned(int parameter) throws SQLException {
    return type(parameter).isSigned();
  }

  @Override
  public int isNullable(int parameter) throws SQLException {
    type(parameter);
    return parameterNullableUnknown;
  }

  @Override
  public int getParameterMode(int parameter) throws SQLException {
    type(parameter);
    return parameterModeIn;
  }
}
