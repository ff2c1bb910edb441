package dev.anabranch.compiler.validate.query;

import static org.apache.calcite.util.Static.RESOURCE;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.util.List;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.Resources;

/**
 * An error that Calcite's validator raises. Calcite catches some by their text, to try an alias
 * where no column matched, so they become the user's error only outside it.
 */
final class ValidationException extends CalciteContextException {
  private static final long serialVersionUID = 1;

  private record Kind(Resources.Inst sample, SqlState state, String advice) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind(RESOURCE.columnNotFound(""), SqlState.UNKNOWN_COLUMN, ""),
          new Kind(RESOURCE.columnNotFoundInTable("", ""), SqlState.UNKNOWN_COLUMN, ""),
          new Kind(
              RESOURCE.tableNameNotFound(""),
              SqlState.UNKNOWN_TABLE,
              " It is no table, alias or struct that this place can see."),
          new Kind(
              RESOURCE.columnAmbiguous(""),
              SqlState.AMBIGUOUS_NAME,
              " Put its table's name before it, or use aliases."),
          new Kind(
              RESOURCE.notGroupExpr(""),
              SqlState.GROUPING_ERROR,
              " Add it to GROUP BY, or put it in an aggregate such as max()."),
          new Kind(
              RESOURCE.aggregateIllegalInClause(""),
              SqlState.GROUPING_ERROR,
              " Use HAVING or a subquery."),
          new Kind(RESOURCE.nestedAggIllegal(), SqlState.GROUPING_ERROR, " Use a subquery."),
          new Kind(
              RESOURCE.windowedAggregateIllegalInClause(""),
              SqlState.WINDOWING_ERROR,
              " Use QUALIFY or a subquery."),
          new Kind(RESOURCE.windowInHavingNotAllowed(), SqlState.WINDOWING_ERROR, ""),
          new Kind(RESOURCE.absentOverClause(), SqlState.WINDOWING_ERROR, ""));

  private final transient Resources.Inst error;

  ValidationException(Resources.Inst error) {
    super(error.str(), new IllegalArgumentException(error.str()));
    this.error = error;
  }

  /** The error with its SQLSTATE and advice. */
  AnabranchException toUserError() {
    if (RESOURCE.qualifyExpressionMustContainWindowFunction("").raw().equals(error.raw())) {
      // Calcite's sentence would quote the rewritten condition.
      return SqlState.WINDOWING_ERROR.error(
          "QUALIFY needs a window function. Use WHERE or HAVING.");
    }
    String sentence = error.str().endsWith(".") ? error.str() : error.str() + ".";
    for (Kind kind : KINDS) {
      if (kind.sample().raw().equals(error.raw())) {
        return kind.state().error("%s%s", sentence, kind.advice());
      }
    }
    return SqlState.INVALID_STATEMENT.error("%s", sentence);
  }
}
