package dev.anabranch.storage.parquet;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.parquet.decode.MalformedException;

/** Turns a decoding failure into an error that names the file. */
final class ParquetErrors {
  private ParquetErrors() {}

  static AnabranchException explain(String file, String part, Throwable failure) {
    if (failure instanceof AnabranchException explained) {
      return explained;
    }
    if (failure instanceof ArithmeticException) {
      return SqlState.DATETIME_OVERFLOW.error(
          failure, "In the Parquet file %s, %s holds a time that is out of range.", file, part);
    }
    String problem =
        failure instanceof MalformedException
            ? String.valueOf(failure.getMessage())
            : "it cannot be decoded";
    return SqlState.DAMAGED_FILE.error(
        failure,
        "The Parquet file %s is damaged, in %s: %s. Restore it from a copy.",
        file,
        part,
        problem);
  }
}
