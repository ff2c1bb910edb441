package dev.anabranch.jdbc.shell;

import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.storage.text.CsvRowWriter;
import dev.anabranch.storage.text.JsonRowWriter;
import dev.anabranch.storage.type.Field;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The ways to print a result. */
enum OutputFormat {
  TABLE,
  CSV,
  RAW_CSV,
  JSON;

  /** Prints all rows. A table that is wider than {@code columns} is printed record by record. */
  void print(ResultRows rows, PrintWriter out, int columns) {
    ResultOutput page = new ResultOutput(rows, out);
    try {
      switch (this) {
        case TABLE -> new TextTable(page, columns).print();
        case CSV, RAW_CSV ->
            CsvRowWriter.writePlain(page.batches(), rows.fields(), rows.zone(), this == CSV, out);
        case JSON ->
            new JsonRowWriter(rows.zone())
                .write(page.batches(), distinctFields(rows), out, /* asArray= */ true);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Most readers of JSON keep only the last of two equal keys. */
  private static List<Field> distinctFields(ResultRows rows) {
    List<String> labels = rows.labels();
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Field field : rows.fields()) {
      String name = field.name();
      for (int n = 2; fields.containsKey(name) || (n > 2 && labels.contains(name)); n++) {
        name = field.name() + "_" + n;
      }
      fields.put(name, new Field(name, field.type()));
    }
    return List.copyOf(fields.values());
  }

  /** As the user writes it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
