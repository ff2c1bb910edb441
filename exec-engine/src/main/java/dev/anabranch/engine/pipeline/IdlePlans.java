package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.plan.Plan;
import java.lang.ref.WeakReference;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One connection's compiled plans between their runs. They are held weakly, since their last
 * batches and sources keep memory alive that no budget counts. After a collection, each is compiled
 * again.
 */
final class IdlePlans {
  private static final int MOST_PLANS = 256;

  private WeakReference<IdentityHashMap<Plan, CompiledPlan>> plans = new WeakReference<>(null);

  synchronized @Nullable CompiledPlan take(Plan plan) {
    IdentityHashMap<Plan, CompiledPlan> idle = plans.get();
    return idle == null ? null : idle.remove(plan);
  }

  synchronized void put(Plan plan, CompiledPlan compiled) {
    IdentityHashMap<Plan, CompiledPlan> idle = plans.get();
    if (idle == null || idle.size() == MOST_PLANS) {
      idle = new IdentityHashMap<>();
      plans = new WeakReference<>(idle);
    }
    idle.put(plan, compiled);
  }
}
