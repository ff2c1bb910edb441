package dev.anabranch.ingest.row;

/**
 * Gives a value's parser what it needs to know about the column, and receives its reports of lost
 * data.
 */
public interface ColumnContext {
  /** Ignores all reports, and treats the date order as ambiguous. */
  ColumnContext NONE = date -> DateOrder.AMBIGUOUS;

  /**
   * The column's order of day and month. Called only for a date that does not start with its year.
   */
  DateOrder dateOrder(String date);

  /** Reports a nested field that the column's type lacks. Its path looks like {@code .a.b}. */
  default void extraField(String path) {}

  /** Reports a value that was rounded to fit the column's type. */
  default void rounded(Object value) {}
}
