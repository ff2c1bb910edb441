package dev.anabranch.engine.expression;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;

/** Runs a lambda's body on batches of elements, beside which the captured values are repeated. */
final class HigherOrderNode extends Node {
  private static final int ELEMENTS_AT_ONCE = 2048;

  private final Expr.HigherOrder call;
  private final Node[] inputs;
  private final ActiveRows elements;
  private final Node body;
  private final Vector[] arguments;
  private final Vector[] parameters;

  /** For each element of the next batch, the row whose array holds it, and its offset there. */
  private int[] owners = {};

  private int[] offsets = {};

  HigherOrderNode(ActiveRows scope, Expr.HigherOrder call, ActiveRows elements) {
    super(scope, call.type());
    this.call = call;
    this.inputs = scope.compileAll(call.arguments());
    this.elements = elements;
    this.body = elements.compile(call.body());
    this.arguments = new Vector[inputs.length];
    this.parameters =
        call.parameters().stream().map(each -> new Vector(each.type())).toArray(Vector[]::new);
  }

  @Override
  Vector compute(int size) {
    Arrays.setAll(arguments, i -> inputs[i].get());
    if (owners.length < Math.max(size, ELEMENTS_AT_ONCE)) {
      owners = new int[Math.max(size, ELEMENTS_AT_ONCE)];
      offsets = new int[owners.length];
    }
    out.reset(size);
    switch (call.form()) {
      case TRANSFORM, FILTER -> map(size, 1);
      case ZIP -> map(size, 2);
      case REDUCE -> reduce(size);
    }
    return out;
  }

  private void map(int size, int arrays) {
    int count = 0;
    Arrays.fill(out.lengths(), 0, size, 0);
    for (int row = 0; row < size; row++) {
      if (arguments[0].isNull(row) || arguments[arrays - 1].isNull(row)) {
        out.setNull(row);
        continue;
      }
      int length = Math.max(length(0, row), length(arrays - 1, row));
      for (int offset = 0; offset < length; offset++) {
        owners[count] = row;
        offsets[count++] = offset;
        if (count == ELEMENTS_AT_ONCE) {
          appendResults(arrays, count);
          count = 0;
        }
      }
    }
    appendResults(arrays, count);
    for (int row = 0, start = 0; row < size; start += out.lengths()[row++]) {
      out.starts()[row] = start;
    }
  }

  private void appendResults(int arrays, int count) {
    for (int array = 0; array < arrays; array++) {
      gatherElements(array, count);
    }
    Vector results = evaluate(arrays, count).flat();
    boolean filters = call.form() == Expr.HigherOrder.Form.FILTER;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (!filters || (!results.isNull(i) && results.longs()[i] != 0)) {
        out.lengths()[owners[i]]++;
        offsets[kept++] = i;
      }
    }
    Vectors.append(filters ? parameters[0] : results, offsets, kept, out.child(0));
  }

  /** Round n takes element n of every array that has one. The others' states are final. */
  private void reduce(int size) {
    int[] positions = new int[size];
    int count = 0;
    for (int row = 0; row < size; row++) {
      if (arguments[1].isNull(row)) {
        out.setNull(row);
      } else {
        owners[count++] = row;
      }
    }
    Vector states = new Vector(parameters[0].type());
    Vectors.append(arguments[0], owners, count, states);
    int[] one = new int[1];
    for (int round = 0; count > 0; round++) {
      int open = 0;
      for (int i = 0; i < count; i++) {
        int row = owners[i];
        if (round < length(1, row)) {
          positions[open] = i;
          offsets[open] = round;
          owners[open++] = row;
        } else {
          one[0] = i;
          out.starts()[row] = out.child(0).size();
          out.lengths()[row] = 1;
          Vectors.append(states, one, 1, out.child(0));
        }
      }
      count = open;
      parameters[0].reset(0);
      Vectors.append(states, positions, count, parameters[0]);
      gatherElements(1, count);
      states.reset(0);
      Vectors.append(evaluate(2, count), states);
    }
  }

  private int length(int array, int row) {
    Vector lists = arguments[array];
    return values(lists).lengths()[valueRow(lists, row)];
  }

  private void gatherElements(int array, int count) {
    Vector lists = values(arguments[array]);
    int[] rows = new int[count];
    for (int i = 0; i < count; i++) {
      int list = valueRow(arguments[array], owners[i]);
      rows[i] = offsets[i] < lists.lengths()[list] ? lists.starts()[list] + offsets[i] : -1;
    }
    Vector target = parameters[array];
    target.reset(0);
    for (int from = 0, to = 0; from < count; from = to) {
      while (to < count && rows[to] >= 0) {
        to++;
      }
      Vectors.append(lists.child(0), Arrays.copyOfRange(rows, from, to), to - from, target);
      for (; to < count && rows[to] < 0; to++) {
        Values.add(target, null);
      }
    }
  }

  /** Flattening a constant array would copy its elements for every row. */
  private static Vector values(Vector vector) {
    return vector.encoding() == Vector.Encoding.FLAT ? vector : vector.values();
  }

  private static int valueRow(Vector vector, int row) {
    return switch (vector.encoding()) {
      case FLAT -> row;
      case CONSTANT -> 0;
      case DICTIONARY -> vector.ids()[row];
    };
  }

  private Vector evaluate(int firstCaptured, int count) {
    Cancellation.current().check();
    for (int i = firstCaptured; i < parameters.length; i++) {
      Vectors.gather(arguments[i], owners, count, parameters[i]);
    }
    elements.enter(new Batch(parameters, count));
    return body.get();
  }
}
