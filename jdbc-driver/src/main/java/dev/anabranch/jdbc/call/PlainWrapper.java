package dev.anabranch.jdbc.call;

import dev.anabranch.storage.error.SqlState;
import java.sql.SQLException;
import java.sql.Wrapper;

/** A JDBC object that wraps only itself. */
public interface PlainWrapper extends Wrapper {
  @Override
  default <T> T unwrap(Class<T> type) throws SQLException {
    if (!type.isInstance(this)) {
      throw SqlErrors.of(
          SqlState.INVALID_ARGUMENT, "This object does not wrap a %s.", type.getName());
    }
    return type.cast(this);
  }

  @Override
  default boolean isWrapperFor(Class<?> type) throws SQLException {
    return type.isInstance(this);
  }
}
