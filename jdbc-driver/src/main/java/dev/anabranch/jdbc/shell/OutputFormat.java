package dev.anabranch.jdbc.shell;

import dev.anabranch.jdbc.tool.ResultRows;
import java.io.PrintWriter;
import java.util.Locale;

/** The ways to print a result. */
enum OutputFormat {
  TABLE,
  CSV,
  RAW_CSV,
  JSON;

  /** Prints all rows. A table that is wider than {@code columns} is printed record by record. */
  void print(ResultRows rows, PrintWriter out, int columns) {
    Page page = new Page(rows, out);
    switch (this) {
      case TABLE -> new TextTable(page, columns).print();
      case CSV, RAW_CSV -> CsvPrinter.print(page, this == CSV);
      case JSON -> JsonPrinter.print(page);
    }
  }

  /** As the user writes it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
