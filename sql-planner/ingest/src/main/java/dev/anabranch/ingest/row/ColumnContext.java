package dev.anabranch.ingest.row;

/** What the reading of one value asks of its column, and tells it. */
public interface ColumnContext {
  /** Of a column that nobody watches, and whose other dates are not known. */
  ColumnContext NONE = date -> DateOrder.AMBIGUOUS;

  /** Asked about a date that does not start with its year. */
  DateOrder dateOrder(String date);

  /** The column has no place for a field. Its path looks like {@code .a.b}. */
  default void extraField(String path) {}

  /** The column's type keeps only part of a value. */
  default void rounded(Object value) {}
}
