package dev.anabranch.storage.parquet;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;

import dev.anabranch.storage.parquet.ParquetField.Depth;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** Reads a footer's flattened schema, with every historical way to spell a list or a map. */
final class ParquetSchema {
  private static final int MAX_NESTING = 256;

  private record Node(SchemaElement element, List<Node> children) {
    boolean repeats() {
      return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    boolean isList() {
      return element.getConverted_type() == ConvertedType.LIST
          || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
    }

    boolean isMap() {
      return element.getConverted_type() == ConvertedType.MAP
          || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE
          || (element.isSetLogicalType() && element.getLogicalType().isSetMAP());
    }

    int id() {
      return element.isSetField_id() ? element.getField_id() : ParquetField.NO_ID;
    }
  }

  private final List<ParquetField> columns;
  private int leafCount;

  ParquetSchema(List<SchemaElement> elements) {
    Iterator<SchemaElement> remaining = elements.iterator();
    Node root = parse(remaining, 0);
    check(!remaining.hasNext(), "the schema has fields outside its root");
    columns = fields(root, new Depth(0, 0, 0));
  }

  List<ParquetField> columns() {
    return columns;
  }

  int leafCount() {
    return leafCount;
  }

  private static Node parse(Iterator<SchemaElement> remaining, int nesting) {
    check(remaining.hasNext(), "the schema ends too early");
    check(nesting <= MAX_NESTING, "the schema nests more than " + MAX_NESTING + " levels deep");
    SchemaElement element = remaining.next();
    List<Node> children = new ArrayList<>();
    for (int i = 0; i < element.getNum_children(); i++) {
      children.add(parse(remaining, nesting + 1));
    }
    return new Node(element, children);
  }

  private List<ParquetField> fields(Node group, Depth depth) {
    List<ParquetField> fields = new ArrayList<>();
    for (Node child : group.children()) {
      fields.add(field(child, depth));
    }
    return List.copyOf(fields);
  }

  private ParquetField field(Node node, Depth parent) {
    if (node.repeats()) {
      return list(node, parent, value(node, inside(parent)));
    }
    boolean optional = node.element().getRepetition_type() == FieldRepetitionType.OPTIONAL;
    return value(
        node,
        new Depth(parent.repetition(), parent.exists(), parent.defined() + (optional ? 1 : 0)));
  }

  private static Depth inside(Depth repeated) {
    return new Depth(repeated.repetition() + 1, repeated.defined() + 1, repeated.defined() + 1);
  }

  /** One value of a node. {@code depth} already includes the node's own repetition. */
  private ParquetField value(Node node, Depth depth) {
    String name = node.element().getName();
    if (node.children().isEmpty()) {
      check(node.element().isSetType(), "a field has neither a type nor fields");
      LeafTypes.Typed typed = LeafTypes.of(node.element());
      ParquetField.Leaf leaf = new ParquetField.Leaf(leafCount++, typed.stored(), typed.refusal());
      return new ParquetField(name, node.id(), typed.type(), depth, List.of(), leaf);
    }
    Node only = node.children().get(0);
    if (node.children().size() == 1 && only.repeats()) {
      if (node.isList()) {
        return list(
            node,
            depth,
            isElement(node, only)
                ? value(only, inside(depth))
                : field(only.children().get(0), inside(depth)));
      }
      if (node.isMap() && (only.children().size() == 1 || only.children().size() == 2)) {
        List<ParquetField> parts = fields(only, inside(depth));
        DataType valueType = parts.size() == 2 ? parts.get(1).type() : DataType.NULL;
        return new ParquetField(
            name, node.id(), DataType.map(parts.get(0).type(), valueType), depth, parts, null);
      }
    }
    List<ParquetField> fields = fields(node, depth);
    DataType struct =
        DataType.struct(fields.stream().map(part -> new Field(part.name(), part.type())).toList());
    return new ParquetField(name, node.id(), struct, depth, fields, null);
  }

  /** The format's rules for old lists, in which the repeated node is itself the element. */
  private static boolean isElement(Node list, Node repeated) {
    String name = repeated.element().getName();
    return repeated.children().size() != 1
        || repeated.children().get(0).repeats()
        || name.equals("array")
        || name.equals(list.element().getName() + "_tuple");
  }

  private static ParquetField list(Node node, Depth depth, ParquetField element) {
    return new ParquetField(
        node.element().getName(),
        node.id(),
        DataType.list(element.type()),
        depth,
        List.of(element),
        null);
  }
}
