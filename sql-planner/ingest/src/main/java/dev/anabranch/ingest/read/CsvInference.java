package dev.anabranch.ingest.read;

import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.ingest.file.DateOrders;
import dev.anabranch.ingest.file.ReadSpec;
import dev.anabranch.ingest.row.DateOrder;
import dev.anabranch.ingest.row.LoadColumn;
import dev.anabranch.ingest.row.LoadWarnings;
import dev.anabranch.ingest.row.TextValues;
import dev.anabranch.storage.text.Chunk;
import dev.anabranch.storage.text.Chunker;
import dev.anabranch.storage.text.CsvLayout;
import dev.anabranch.storage.text.CsvRecords;
import dev.anabranch.storage.text.ExternalFile;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.text.FileText;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Infers the names and types of CSV files' columns from a sample. */
final class CsvInference implements Inference {
  private final FileFormat format;
  private final EvaluationContext evaluation;
  private final LoadWarnings notes;

  /** The date and timestamp types for which the user gave no format. */
  private final Set<TypeKind> untemplated = new HashSet<>(DateOrders.DATED);

  private final Map<String, Column> columns = new LinkedHashMap<>();

  private record Column(String name, ScalarTypeInference guess) {}

  CsvInference(FileFormat format, EvaluationContext evaluation, LoadWarnings notes) {
    this.format = format;
    this.evaluation = evaluation;
    this.notes = notes;
    untemplated.removeIf(
        kind -> (kind == TypeKind.DATE ? format.dateFormat() : format.timestampFormat()) != null);
  }

  @Override
  public void sample(ExternalFile file, FileText text, int records) {
    Chunker chunker = new Chunker(text, file.size());
    CsvLayout layout = CsvLayout.find(chunker, format, null, file.location()).orElse(null);
    if (layout == null) {
      return;
    } else if (layout.warning() != null) {
      notes.warn("files may have a title", file.location(), layout.warning());
    }
    List<String> names =
        format.header()
            ? layout.columnNames()
            : IntStream.range(0, layout.width()).mapToObj(CsvLayout::positionName).toList();
    List<ScalarTypeInference> guesses =
        names.stream()
            .map(
                name ->
                    columns
                        .computeIfAbsent(
                            Names.fold(name), key -> new Column(name, new ScalarTypeInference()))
                        .guess())
            .toList();
    DateOrder[] orders = new DateOrder[names.size()];
    Arrays.fill(orders, DateOrder.ANY);
    boolean whole = sampleRows(chunker, layout, guesses, orders, records, file.location());
    if (!whole && Arrays.asList(orders).contains(DateOrder.AMBIGUOUS)) {
      resolveDateOrders(orders, names, file);
    }
    for (int field = 0; field < orders.length; field++) {
      guesses.get(field).endFile();
      if (orders[field] == DateOrder.AMBIGUOUS || orders[field] == DateOrder.MIXED) {
        guesses.get(field).ruleOut(untemplated);
      }
    }
  }

  /** Samples up to {@code limit} records, and returns whether it reached the end of the file. */
  private boolean sampleRows(
      Chunker chunker,
      CsvLayout layout,
      List<ScalarTypeInference> guesses,
      DateOrder[] orders,
      int limit,
      String location) {
    TextValues shared =
        new TextValues(format, evaluation.zone(), layout.dialect().delimiter() == ';');
    // Parse each date in whichever order fits it. Whether a column's dates agree is checked
    // afterwards.
    List<TextValues> texts =
        IntStream.range(0, orders.length)
            .mapToObj(
                field ->
                    shared.forColumn(
                        date -> {
                          DateOrder order = DateOrder.of(date);
                          orders[field] = orders[field].and(order);
                          return order.isSettled() ? order : DateOrder.DAY_FIRST;
                        }))
            .toList();
    int left = limit;
    for (Chunk chunk = chunker.next(); chunk != null; chunk = chunker.next()) {
      CsvRecords records = new CsvRecords(chunk, layout.dialect(), location);
      while (records.next()) {
        if (format.header() && records.line() == layout.firstLine()) {
          continue;
        } else if (left-- == 0) {
          return false;
        }
        boolean empty = records.isEmpty();
        for (int i = 0; i < Math.min(guesses.size(), records.width()); i++) {
          if (!records.isNull(i) && (!empty || records.isQuoted(i))) {
            guesses.get(i).add(records, i, layout, texts.get(i));
          }
        }
      }
    }
    return true;
  }

  /**
   * Scans the whole file for the columns whose date order the sample left ambiguous, as it does
   * when rows are sorted by date.
   */
  private void resolveDateOrders(DateOrder[] orders, List<String> names, ExternalFile file) {
    List<LoadColumn> dated = new ArrayList<>();
    for (int field = 0; field < orders.length; field++) {
      boolean open =
          orders[field] == DateOrder.AMBIGUOUS
              && Objects.requireNonNull(columns.get(Names.fold(names.get(field))))
                  .guess()
                  .mayBe(untemplated);
      LoadColumn column = LoadColumn.inferred(new Field(names.get(field), DataType.DATE));
      dated.add(open ? column : column.unread());
    }
    if (dated.stream().anyMatch(LoadColumn::isRead)) {
      List<DateOrder> found =
          DateOrders.of(
              file,
              new ReadSpec(
                  dated,
                  true,
                  false,
                  ReadSpec.Match.ANY,
                  format,
                  evaluation,
                  LoadWarnings.silent()));
      Arrays.setAll(orders, field -> dated.get(field).isRead() ? found.get(field) : orders[field]);
    }
  }

  @Override
  public List<Field> columns() {
    return columns.values().stream()
        .map(column -> new Field(column.name(), column.guess().type()))
        .toList();
  }
}
