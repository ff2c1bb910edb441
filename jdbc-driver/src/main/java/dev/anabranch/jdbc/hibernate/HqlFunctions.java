package dev.anabranch.jdbc.hibernate;

import org.hibernate.boot.model.FunctionContributions;
import org.hibernate.dialect.function.CommonFunctionFactory;

/** The HQL functions that are spelt otherwise than for PostgreSQL. */
final class HqlFunctions {
  private HqlFunctions() {}

  static void register(FunctionContributions functions) {
    CommonFunctionFactory common = new CommonFunctionFactory(functions);
    // A CLOB is text here, with no large object to fetch first.
    common.concat_pipeOperator();
    common.length_characterLength();
    common.bitLength();
    common.octetLength();
  }
}
