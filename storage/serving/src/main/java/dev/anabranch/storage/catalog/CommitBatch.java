package dev.anabranch.storage.catalog;

import dev.anabranch.storage.commit.CatalogState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Collects the commits of a catalog, to make them as one. Each change is checked and prepared as it
 * would be alone, and does not see the others.
 */
final class CommitBatch {
  private record Step(String message, UnaryOperator<CatalogState> change) {}

  private final RefView ref;
  private final List<Step> steps = new ArrayList<>();

  CommitBatch(RefView ref) {
    this.ref = ref;
  }

  AnabranchCatalog catalog() {
    return new AnabranchCatalog(new RefView(ref.warehouse(), ref.settings(), ref.ref(), this));
  }

  void add(String message, UnaryOperator<CatalogState> change) {
    steps.add(new Step(message, change));
  }

  /** {@code check} is given the branch's head first, and may refuse it. */
  void commit(Consumer<CatalogState> check) {
    ref.commit(
        steps.stream().map(Step::message).distinct().collect(Collectors.joining("; ")),
        head -> {
          check.accept(head);
          CatalogState state = head;
          for (Step step : steps) {
            state = step.change().apply(state);
          }
          return state;
        });
  }
}
