package dev.anabranch.engine.expression;

import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.function.cast.CastKernels;
import dev.anabranch.engine.function.operator.InList;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The <i>scope</i> of some nodes: the rows that they run on. That is a whole batch, or the rows of
 * the parent scope that reach one branch of a {@code CASE}, {@code AND} or the like. A branch
 * gathers its inputs from its parent, so kernels see dense rows and need no selection vector.
 */
final class ActiveRows {
  private static final Vector[] NO_COLUMNS = {};

  private final @Nullable ActiveRows parent;
  private final List<Column> input;
  private final EvaluationContext context;
  private final Bindings bindings;
  private final Map<Expr, Node> shared = new HashMap<>();
  private final NodeFactory factory = new NodeFactory();
  private Vector[] columns = NO_COLUMNS;
  private int[] parentRows = Vectors.allRows(0);
  private int size;
  private long visit;

  ActiveRows(List<Column> input, EvaluationContext context, Bindings bindings) {
    this(null, input, context, bindings);
  }

  private ActiveRows(
      @Nullable ActiveRows parent,
      List<Column> input,
      EvaluationContext context,
      Bindings bindings) {
    this.parent = parent;
    this.input = input;
    this.context = context;
    this.bindings = bindings;
  }

  ActiveRows branch() {
    return new ActiveRows(this, input, context, bindings);
  }

  EvaluationContext context() {
    return bindings.runOr(context);
  }

  int size() {
    return size;
  }

  /** A counter that changes whenever the rows do, which invalidates the nodes' cached values. */
  long visit() {
    return visit;
  }

  void enter(Batch batch) {
    columns = batch.columns();
    size = batch.size();
    visit++;
  }

  /**
   * Sets a branch's rows, ascending, among its parent's. The array must not change while it runs.
   */
  void enter(int[] rows, int count) {
    parentRows = rows;
    size = count;
    visit++;
  }

  Node[] compileAll(List<? extends Expr> expressions) {
    Node[] nodes = new Node[expressions.size()];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = compile(expressions.get(i));
    }
    return nodes;
  }

  Node compile(Expr expression) {
    Cancellation.current().check();
    if (isConstant(expression)) {
      return expression.accept(factory);
    }
    Node node = shared.get(expression);
    if (node == null) {
      node =
          parent != null && parent.provides(expression)
              ? new Gather(parent, parent.compile(expression))
              : expression.accept(factory);
      if (Functions.isDeterministic(expression)) {
        shared.put(expression, node);
      }
    }
    return node;
  }

  /**
   * Whether the expression is already computed for all these rows, so using it adds no new error.
   */
  boolean provides(Expr expression) {
    return expression instanceof Column
        || shared.containsKey(expression)
        || (parent != null && parent.provides(expression));
  }

  private static boolean isConstant(Expr expression) {
    return expression instanceof Expr.Literal || expression instanceof Expr.Parameter;
  }

  /** Makes the node for the top of an expression. */
  private final class NodeFactory implements Expr.Visitor<Node> {
    @Override
    public Node visit(Column column) {
      int position = input.indexOf(column);
      return position < 0 ? new Bound(column) : new Input(position);
    }

    @Override
    public Node visit(Expr.Literal literal) {
      return new Constant(Values.single(literal.type(), literal.value()));
    }

    @Override
    public Node visit(Expr.Parameter parameter) {
      return new Argument(parameter);
    }

    @Override
    public Node visit(Expr.Call call) {
      return Functions.declaration(call.function()).isContextual()
          ? new Contextual(call)
          : KernelNode.call(ActiveRows.this, call);
    }

    @Override
    public Node visit(Expr.Cast cast) {
      return KernelNode.strict(ActiveRows.this, cast, CastKernels.kernel(cast, context));
    }

    @Override
    public Node visit(Expr.And and) {
      return new LogicNode(ActiveRows.this, and.arguments(), false);
    }

    @Override
    public Node visit(Expr.Or or) {
      return new LogicNode(ActiveRows.this, or.arguments(), true);
    }

    @Override
    public Node visit(Expr.Case choice) {
      return new CaseNode(ActiveRows.this, choice);
    }

    @Override
    public Node visit(Expr.Coalesce coalesce) {
      return new CoalesceNode(ActiveRows.this, coalesce);
    }

    @Override
    public Node visit(Expr.In in) {
      return KernelNode.strict(
          ActiveRows.this, in, new InList(in.value().type(), in.constants(), in.listHasNull()));
    }

    @Override
    public Node visit(Expr.HigherOrder call) {
      return new HigherOrderNode(
          ActiveRows.this, call, new ActiveRows(call.parameters(), context, bindings));
    }

    @Override
    public Node visit(Expr.GetField get) {
      int field = get.field();
      return KernelNode.strict(
          ActiveRows.this,
          get,
          (structs, out) ->
              Vectors.gather(
                  structs[0].flat().child(field), Vectors.allRows(out.size()), out.size(), out));
    }
  }

  private final class Input extends Node {
    private final int position;

    Input(int position) {
      super(ActiveRows.this, input.get(position).type());
      this.position = position;
    }

    @Override
    Vector compute(int size) {
      return columns[position];
    }
  }

  private final class Constant extends Node {
    private final Vector value;

    Constant(Vector value) {
      super(ActiveRows.this, value.type());
      this.value = value;
    }

    @Override
    Vector compute(int size) {
      out.setConstant(value, size);
      return out;
    }
  }

  /** A parameter. Its vector is new in each run, which tells kernels to forget their results. */
  private final class Argument extends Node {
    private final int index;
    private @Nullable EvaluationContext run;
    private Vector value = out;

    Argument(Expr.Parameter parameter) {
      super(ActiveRows.this, parameter.type());
      this.index = parameter.index();
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    Vector compute(int size) {
      EvaluationContext present = context();
      if (run != present) {
        value = Values.single(out.type(), present.parameter(index));
        run = present;
      }
      out.setConstant(value, size);
      return out;
    }
  }

  /** A call such as {@code now()}, whose kernel serves one run. */
  private final class Contextual extends Node {
    private final Expr.Call call;
    private EvaluationContext run = context();
    private Node kernel;

    Contextual(Expr.Call call) {
      super(ActiveRows.this, call.type());
      this.call = call;
      this.kernel = KernelNode.call(ActiveRows.this, call);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    Vector compute(int size) {
      if (run != context()) {
        run = context();
        kernel = KernelNode.call(ActiveRows.this, call);
      }
      return kernel.get();
    }
  }

  private final class Bound extends Node {
    private final Column column;

    Bound(Column column) {
      super(ActiveRows.this, column.type());
      this.column = column;
    }

    @Override
    Vector compute(int size) {
      out.setConstant(bindings.get(column), size);
      return out;
    }
  }

  private final class Gather extends Node {
    private final ActiveRows from;
    private final Node source;

    Gather(ActiveRows from, Node source) {
      super(ActiveRows.this, source.out.type());
      this.from = from;
      this.source = source;
    }

    @Override
    Vector compute(int size) {
      if (size == from.size) {
        return source.get();
      }
      Vectors.gather(source.get(), parentRows, size, out);
      return out;
    }
  }
}
