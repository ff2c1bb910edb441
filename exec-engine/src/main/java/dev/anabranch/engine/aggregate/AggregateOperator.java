package dev.anabranch.engine.aggregate;

import dev.anabranch.engine.operator.Drain;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;

/** Groups its input: see {@link Aggregation}. */
public record AggregateOperator(Operator input, AggregationSpec grouping, OperatorContext context)
    implements Operator {
  @Override
  public Flow open() {
    Aggregation aggregation = new Aggregation(grouping, context);
    OperatorContext reading = grouping.ordered() ? context.serial(context.bindings()) : context;
    Drain.into(input.open(), reading, aggregation::newSink);
    return aggregation.results();
  }
}
