package dev.anabranch.storage.parquet;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;
import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.parquet.ParquetField.Depth;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Dremel record assembly: rebuilds a struct, list or map from its children's values, and from the
 * repetition and definition levels of one leaf below it. See {@code FieldLevels} in {@code
 * parquet.write} for an example.
 */
final class NestedGroupReader implements NestedReader {
  private final Projection projection;
  private final Depth depth;
  private final Depth childDepth;
  private final List<@Nullable NestedReader> children = new ArrayList<>();
  private final @Nullable Witness witness;

  /** A leaf that is read for its levels alone, when the file has none of the wanted children. */
  private record Witness(NestedReader reader, Vector values) {}

  NestedGroupReader(Projection projection, Function<Projection, PageCursor> cursors) {
    ParquetField source = requireNonNull(projection.source());
    this.projection = projection;
    this.depth = source.depth();
    this.childDepth = source.children().get(0).depth();
    for (Projection child : projection.children()) {
      children.add(child.source() == null ? null : readerOf(child, cursors));
    }
    this.witness =
        children.stream().allMatch(child -> child == null) ? witness(source, cursors) : null;
  }

  private static NestedReader readerOf(Projection part, Function<Projection, PageCursor> cursors) {
    return part.type().kind().isNested()
        ? new NestedGroupReader(part, cursors)
        : new NestedLeafReader(cursors.apply(part));
  }

  private static Witness witness(ParquetField field, Function<Projection, PageCursor> cursors) {
    if (field.leaf() == null) {
      return witness(field.children().get(0), cursors);
    }
    Projection leaf = Projection.unconverted(field);
    return new Witness(new NestedLeafReader(cursors.apply(leaf)), new Vector(leaf.type()));
  }

  @Override
  public Entries read(int base, int[] rows, int count, Vector out) {
    out.reset(0);
    Entries entries =
        witness == null ? null : witness.reader().read(base, rows, count, witness.values());
    for (int child = 0; child < children.size(); child++) {
      NestedReader reader = children.get(child);
      if (reader != null) {
        entries = reader.read(base, rows, count, out.child(child));
      }
    }
    requireNonNull(entries);
    int values = countValues(entries, depth);
    int childValues = countValues(entries, childDepth);
    for (int child = 0; child < children.size(); child++) {
      Vector part = out.child(child);
      if (children.get(child) == null) {
        part.reset(childValues);
        for (int i = 0; i < childValues; i++) {
          Values.set(part, i, projection.children().get(child).constant());
        }
      }
      check(part.size() == childValues, "the parts of a nested column disagree");
    }
    out.resize(values);
    place(entries, out);
    return entries;
  }

  private static int countValues(Entries entries, Depth depth) {
    int values = 0;
    for (int i = 0; i < entries.count(); i++) {
      values += depth.startsValue(entries.repetitions()[i], entries.definitions()[i]) ? 1 : 0;
    }
    return values;
  }

  private void place(Entries entries, Vector out) {
    boolean repeated = out.type().layout() == Layout.REPEATED;
    int value = -1;
    int elements = 0;
    for (int i = 0; i < entries.count(); i++) {
      int repetition = entries.repetitions()[i];
      int definition = entries.definitions()[i];
      if (depth.startsValue(repetition, definition)) {
        value++;
        if (definition < depth.defined()) {
          out.setNull(value);
        } else if (repeated) {
          out.starts()[value] = elements;
          out.lengths()[value] = 0;
        }
      }
      if (repeated && childDepth.startsValue(repetition, definition)) {
        out.lengths()[value]++;
        elements++;
      }
    }
  }
}
