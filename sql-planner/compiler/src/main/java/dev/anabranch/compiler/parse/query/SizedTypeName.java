package dev.anabranch.compiler.parse.query;

import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlUserDefinedTypeNameSpec;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;

/** A type that Calcite lacks, with its length. */
public final class SizedTypeName extends SqlUserDefinedTypeNameSpec {
  private final int length;

  public SizedTypeName(String name, int length, SqlParserPos position) {
    super(name, position);
    this.length = length;
  }

  /** Negative if none was written. */
  public int length() {
    return length;
  }

  @Override
  public void unparse(SqlWriter writer, int leftPrecedence, int rightPrecedence) {
    writer.keyword(getTypeName().getSimple() + (length < 0 ? "" : "(" + length + ")"));
  }

  @Override
  public boolean equalsDeep(SqlTypeNameSpec other, Litmus litmus) {
    boolean sameLength = other instanceof SizedTypeName sized && sized.length == length;
    return sameLength ? super.equalsDeep(other, litmus) : litmus.fail("{} != {}", this, other);
  }
}
